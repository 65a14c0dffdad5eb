//! Watches a square board through public events, and panics on an overlap or an illegal step.

use std::collections::HashMap;

use crate::game::*;

#[derive(Resource, Default)]
pub struct Referee(HashMap<Entity, Watched>);

#[derive(Clone, Copy, Debug)]
struct Watched {
    at: IVec2,
    side: i32,
    to: Option<IVec2>,
}

impl Watched {
    fn block(self, corner: IVec2) -> IRect {
        IRect::from_corners(corner + IVec2::Y, corner + ivec2(self.side, 1 - self.side))
    }
}

fn overlap(a: IRect, b: IRect) -> bool {
    !a.intersect(b).is_empty()
}

fn point(tile: TilePos) -> IVec2 {
    UVec2::from(tile).as_ivec2()
}

impl Referee {
    pub fn plugin(app: &mut App) {
        app.init_resource::<Self>()
            .add_observer(Self::enlist)
            .add_observer(Self::set_off)
            .add_observer(Self::land)
            .add_observer(|back: On<StepTurnedBack>, mut referee: ResMut<Self>| {
                let unit = referee.0.get_mut(&back.entity).unwrap();
                (unit.at, unit.to) = (point(back.to.tile), None);
            })
            .add_observer(|gone: On<Remove<OnTile>>, mut referee: ResMut<Self>| {
                referee.0.remove(&gone.entity);
            });
    }

    fn enlist(
        added: On<Add<(OnTile, Footprint)>>,
        units: Query<(&OnTile, Option<&Footprint>)>,
        mut referee: ResMut<Self>,
    ) {
        let (on, footprint) = units.get(added.entity).unwrap();
        let side = footprint.map_or(1, |footprint| footprint.width.into());
        referee.0.insert(added.entity, Watched { at: point(on.0), side, to: None });
    }

    fn others(&self, unit: Entity) -> impl Iterator<Item = Watched> {
        self.0.iter().filter(move |entry| *entry.0 != unit).map(|entry| *entry.1)
    }

    fn set_off(step: On<StepStarted>, mut referee: ResMut<Self>) {
        let (me, to) = (referee.0[&step.entity], point(step.to.tile));
        assert_eq!((me.at, me.to), (point(step.from.tile), None));
        assert_eq!((to - me.at).abs().max_element(), 1);
        for other in referee.others(step.entity) {
            let its_end = other.block(other.to.unwrap_or(other.at));
            assert!(!overlap(me.block(to), its_end), "{me:?} steps to {to}, into {other:?}");
            // Half way, two that pass through each other would be in one place.
            let crosses = other.to.is_some_and(|its| its + other.at == to + me.at);
            assert!(!crosses, "{me:?} steps to {to}, through {other:?}");
        }
        referee.0.get_mut(&step.entity).unwrap().to = Some(to);
    }

    fn land(
        entered: On<TileEntered>,
        map: BoardGeometry,
        terrain: Query<&Terrain>,
        mut referee: ResMut<Self>,
    ) {
        let (me, at) = (referee.0[&entered.entity], point(entered.at.tile));
        assert_eq!(me.to, Some(at));
        for other in referee.others(entered.entity) {
            assert!(!overlap(me.block(at), other.block(other.at)), "{me:?} lands on {other:?}");
        }
        for index in 0..me.side * me.side {
            let tile = (at + ivec2(index % me.side, -index / me.side)).as_uvec2().into();
            let tile = map.tile_entity(Place { tile, ..entered.at }).unwrap();
            assert_ne!(terrain.get(tile), Ok(&Terrain::IMPASSABLE));
        }
        referee.0.insert(entered.entity, Watched { at, to: None, ..me });
    }
}
