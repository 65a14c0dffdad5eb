//! What lies between two tiles.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{Changes, Place};
use crate::search::Cost;

pub fn plugin(app: &mut App) {
    app.init_resource::<Edges>().add_observer(index).add_observer(unindex);
}

/// On an entity of its own: the two tiles that its [`Crossing`] lies between.
///
/// An edge whose tiles do not both exist does nothing, and neither does a wall, door or ledge
/// between tiles that share no side.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn build(mut commands: Commands, hall: Entity, attic: Entity) {
/// let [a, b] = [TilePos::new(3, 4), TilePos::new(4, 4)];
/// commands.spawn((Edge::on(hall, a, b), Crossing::ClosedDoor(Cost::new(2))));
/// let stairs = Edge { from: Place::new(hall, a), to: Place::new(attic, a) };
/// commands.spawn((stairs, Crossing::Portal(Cost::new(3))));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Edge {
    /// The first tile: the top of a ledge, or the entrance of a one-way portal.
    #[entities]
    pub from: Place,
    /// The second tile.
    #[entities]
    pub to: Place,
}

impl Edge {
    /// Between two tiles of one board.
    pub const fn on(board: Entity, from: TilePos, to: TilePos) -> Self {
        Self { from: Place::new(board, from), to: Place::new(board, to) }
    }
}

/// What an [`Edge`] is. Whatever stops a straight step also stops a diagonal that touches its end.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub enum Crossing {
    /// Crossed in neither direction.
    Wall,
    /// Crossed only from the first tile to the second.
    Ledge,
    /// Crossed freely.
    OpenDoor,
    /// Crossed for this much more, by a straight step, which makes it an open door.
    ClosedDoor(Cost),
    /// As good as a wall.
    LockedDoor,
    /// A step of its own between the two tiles, wherever they are, for this cost alone.
    Portal(Cost),
    /// A portal from the first tile to the second.
    OneWayPortal(Cost),
}

/// An edge, seen from one of its tiles.
#[derive(Clone, Copy)]
pub struct EdgeEnd {
    pub entity: Entity,
    pub other: Place,
    pub is_first: bool,
    pub crossing: Crossing,
}

#[derive(Default)]
pub struct BoardEdges {
    pub barriers: HashMap<TilePos, Vec<EdgeEnd>>,
    /// In the order of the tiles that they lead to, and then of their spawning.
    pub portals: HashMap<TilePos, Vec<EdgeEnd>>,
    /// The boards that portals lead to, with how many do.
    pub linked: Vec<(Entity, usize)>,
}

#[derive(Resource, Default, Deref)]
pub struct Edges(EntityHashMap<BoardEdges>);

impl Crossing {
    fn is_portal(self) -> bool {
        matches!(self, Self::Portal(_) | Self::OneWayPortal(_))
    }
}

impl BoardEdges {
    fn list(&mut self, crossing: Crossing) -> &mut HashMap<TilePos, Vec<EdgeEnd>> {
        if crossing.is_portal() { &mut self.portals } else { &mut self.barriers }
    }

    fn add(&mut self, tile: TilePos, end: EdgeEnd) {
        let ends = self.list(end.crossing).entry(tile).or_default();
        ends.insert(ends.partition_point(|earlier| earlier.other.tile <= end.other.tile), end);
        if end.crossing.is_portal() {
            match self.linked.iter_mut().find(|(board, _)| *board == end.other.board) {
                Some((_, count)) => *count += 1,
                None => self.linked.push((end.other.board, 1)),
            }
        }
    }

    fn remove(&mut self, tile: TilePos, end: EdgeEnd) {
        let list = self.list(end.crossing);
        let ends = list.entry(tile).or_default();
        ends.retain(|other| other.entity != end.entity);
        if ends.is_empty() {
            list.remove(&tile);
        }
        self.linked.retain_mut(|(board, count)| {
            *count -= usize::from(end.crossing.is_portal() && *board == end.other.board);
            *count > 0
        });
    }
}

type AllEdges<'w, 's> = Query<'w, 's, (&'static Edge, &'static Crossing), Allow<Disabled>>;

fn ends(entity: Entity, edges: &AllEdges) -> impl Iterator<Item = (Place, EdgeEnd)> + use<> {
    let both = |(&Edge { from, to }, &crossing)| {
        [(from, to, true), (to, from, false)]
            .map(|(here, other, is_first)| (here, EdgeEnd { entity, other, is_first, crossing }))
    };
    edges.get(entity).map(both).into_iter().flatten()
}

fn index(
    insert: On<Insert<(Edge, Crossing)>>,
    edges: AllEdges,
    mut index: ResMut<Edges>,
    mut changes: ResMut<Changes>,
) {
    for (here, end) in ends(insert.entity, &edges) {
        index.0.entry(here.board).or_default().add(here.tile, end);
        changes.revise();
    }
}

fn unindex(
    discard: On<Discard<(Edge, Crossing)>>,
    edges: AllEdges,
    mut index: ResMut<Edges>,
    mut changes: ResMut<Changes>,
) {
    for (here, end) in ends(discard.entity, &edges) {
        let board = index.0.entry(here.board).or_default();
        board.remove(here.tile, end);
        if board.barriers.is_empty() && board.linked.is_empty() {
            index.0.remove(&here.board);
        }
        changes.revise();
    }
}
