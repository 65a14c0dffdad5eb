//! A `bevy_picking` backend for tiles.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity_disabling::Disabled, system::SystemParam},
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
    },
    prelude::*,
};

use super::selection::Viewer;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Board, BoardGeometry, EmptyCells},
    model::Place,
};

/// Makes the tiles of every visible [`Board`] pickable, so that they get Bevy's pointer events.
///
/// A hit names the tile's entity. It names the board's for a cell that only [`EmptyCells`] fills, and
/// for any cell in [`Fog`] that the player has not explored, which is picked as level ground.
/// `hit.extra_as::<Place>()` says which tile it is. `Pickable::IGNORE` on a board turns it off.
#[derive(Default)]
pub struct TilePickingPlugin;

impl Plugin for TilePickingPlugin {
    fn build(&self, app: &mut App) {
        let backend = pick_tiles.run_if(resource_exists::<RayMap>);
        app.add_systems(PreUpdate, backend.in_set(PickingSystems::Backend));
    }
}

/// Finds tiles as the player knows them.
#[derive(SystemParam)]
pub(super) struct TilePicker<'w, 's> {
    geometry: BoardGeometry<'w, 's>,
    viewer: Viewer<'w, 's>,
    filled: Query<'w, 's, (), With<EmptyCells>>,
}

impl TilePicker<'_, '_> {
    /// The entity that a ray hits on a board, its place, and how far along the ray it is.
    pub fn pick(&self, board: Entity, ray: Ray3d) -> Option<(Entity, Place, f32)> {
        let layout = self.geometry.layout(board)?.seen_by(self.viewer.explorers());
        let (tile, depth) = layout.hit(ray)?;
        let place = Place::new(board, tile);
        let entity = if layout.is_unexplored(tile) {
            board
        } else {
            self.geometry.tile_entity(place).or(self.filled.contains(board).then_some(board))?
        };
        Some((entity, place, depth))
    }
}

type Visibilities<'w, 's> =
    Query<'w, 's, AnyOf<(&'static Visibility, &'static ChildOf)>, Allow<Disabled>>;

fn pick_tiles(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    boards: Query<(Entity, Option<&RenderLayers>, Option<&Pickable>), With<Board>>,
    visibility: Visibilities,
    picker: TilePicker,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, camera_layers)) = cameras.get(id.camera) else {
            continue;
        };
        let picks = boards.iter().filter_map(|(board, layers, pickable)| {
            let seen = camera_layers.unwrap_or_default().intersects(layers.unwrap_or_default());
            if !seen || is_hidden(board, &visibility) || pickable == Some(&Pickable::IGNORE) {
                return None;
            }
            let (entity, place, depth) = picker.pick(board, ray)?;
            let position = Some(ray.get_point(depth));
            Some((entity, HitData::new_with_extra(id.camera, depth, position, None, place)))
        });
        hits.write(PointerHits::new(id.pointer, picks.collect(), camera.order as f32));
    }
}

/// `InheritedVisibility` would do, but an app with no renderer leaves it hidden for ever.
fn is_hidden(entity: Entity, visibility: &Visibilities) -> bool {
    match visibility.get(entity) {
        Ok((Some(Visibility::Hidden), _)) => true,
        Ok((Some(Visibility::Inherited), Some(parent))) => is_hidden(parent.0, visibility),
        _ => false,
    }
}
