//! Reads a world's public components into the brute-force model of it.

use bevy::ecs::{entity_disabling::Disabled, system::SystemParam};

use crate::{
    brute_force::{Ground, Model, blend},
    game::*,
    mixed_rules::{Glue, Sticky},
    oracle::parts,
};

#[derive(SystemParam)]
pub struct Map<'w, 's> {
    board: Query<
        'w,
        's,
        (
            (&'static TilemapSize, &'static TilemapType, Option<&'static Diagonals>),
            (Has<Wrap>, Has<ChargeTileLeft>, Has<Glue>, Has<Fog>),
        ),
        (With<Board>, Allow<Disabled>),
    >,
    ground: Query<
        'w,
        's,
        (
            &'static TilePos,
            &'static Terrain,
            Option<&'static Road>,
            Option<&'static Height>,
            Has<Sticky>,
        ),
        Without<Blend>,
    >,
    stacked: Query<'w, 's, (&'static TilePos, &'static Terrain, &'static Blend)>,
    edges: Query<'w, 's, (&'static Edge, &'static Crossing)>,
    units: Query<
        'w,
        's,
        (Option<&'static MovementClass>, Option<&'static Climbing>, Option<&'static Footprint>),
        Allow<Disabled>,
    >,
}

impl Map<'_, '_> {
    pub fn has_fog(&self) -> bool {
        self.board.single().unwrap().1.3
    }

    /// The map as it really is for a unit, with no other units on it.
    pub fn model(&self, unit: Entity) -> Model {
        let ((&size, &kind, diagonals), (wraps, charges_tile_left, has_glue, _)) =
            self.board.single().unwrap();
        let (class, climbing, footprint) = self.units.get(unit).unwrap();
        let price = |&terrain| class.cloned().unwrap_or_default().cost(terrain).map(parts);
        let mut model = Model {
            size,
            kind,
            ground: every_tile(size).map(|tile| (tile, default())).collect(),
            diagonals: diagonals.copied(),
            wraps,
            charges_tile_left,
            crossings: self
                .edges
                .iter()
                .map(|(edge, &it)| (edge.from.tile, edge.to.tile, it))
                .collect(),
            climbing: climbing.copied(),
            big: footprint.map(|footprint| footprint.cost),
            ..default()
        };
        for (&tile, terrain, road, height, is_sticky) in &self.ground {
            let ground = Ground {
                cost: price(terrain),
                road: road.map(|road| parts(road.0)),
                height: height.map_or(0, |height| height.0.into()),
                is_sticky: is_sticky && has_glue,
            };
            model.ground.insert(tile, ground);
        }
        for (tile, terrain, &how) in &self.stacked {
            let ground = model.ground.get_mut(tile).unwrap();
            ground.cost = blend(how, ground.cost, price(terrain));
        }
        model
    }
}

/// The model does not know how a big unit crosses barriers.
pub fn knows_every_step(model: &Model) -> bool {
    let is_portal =
        |it: &(_, _, _)| matches!(it.2, Crossing::Portal(_) | Crossing::OneWayPortal(_));
    model.big.is_none() || model.crossings.iter().all(is_portal)
}

/// Whether any steps lead from one tile to another.
pub fn connects(model: &Model, start: TilePos, goal: TilePos) -> bool {
    let (mut open, mut unreached) = (vec![start], Vec::from_iter(every_tile(model.size)));
    while let Some(from) = open.pop() {
        open.extend(
            unreached.extract_if(.., |&mut to| to == from || model.step(from, to).is_some()),
        );
    }
    !unreached.contains(&goal)
}
