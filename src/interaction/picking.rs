//! A `bevy_picking` backend for tiles.

use bevy::{
    camera::visibility::RenderLayers,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
    },
    prelude::*,
};

use crate::prelude::*;

/// Makes the tiles of every visible [`Board`] pickable, so that they get Bevy's pointer events.
///
/// A hit names the tile's entity, or the board's for a cell that only [`EmptyCells`] fills.
/// `hit.extra_as::<Place>()` says which tile it is. `Pickable::IGNORE` on a board turns it off.
#[derive(Default)]
pub struct TilePickingPlugin;

impl Plugin for TilePickingPlugin {
    fn build(&self, app: &mut App) {
        let backend = pick_tiles.run_if(resource_exists::<RayMap>);
        app.add_systems(PreUpdate, backend.in_set(PickingSystems::Backend));
    }
}

fn pick_tiles(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    boards: Query<(Entity, Has<EmptyCells>, Option<&RenderLayers>, Option<&Pickable>), With<Board>>,
    visibility: Query<AnyOf<(&Visibility, &ChildOf)>>,
    geometry: BoardGeometry,
    mut hits: MessageWriter<PointerHits>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, camera_layers)) = cameras.get(id.camera) else {
            continue;
        };
        let picks = boards.iter().filter_map(|(board, has_empty_cells, layers, pickable)| {
            let seen = camera_layers.unwrap_or_default().intersects(layers.unwrap_or_default());
            if !seen || is_hidden(board, &visibility) || pickable == Some(&Pickable::IGNORE) {
                return None;
            }
            let (tile, depth) = geometry.layout(board)?.hit(ray)?;
            let place = Place::new(board, tile);
            let entity = geometry.tile_entity(place).or(has_empty_cells.then_some(board))?;
            let position = Some(ray.get_point(depth));
            Some((entity, HitData::new_with_extra(id.camera, depth, position, None, place)))
        });
        hits.write(PointerHits::new(id.pointer, picks.collect(), camera.order as f32));
    }
}

/// `InheritedVisibility` would do, but an app with no renderer leaves it hidden for ever.
fn is_hidden(entity: Entity, visibility: &Query<AnyOf<(&Visibility, &ChildOf)>>) -> bool {
    match visibility.get(entity) {
        Ok((Some(Visibility::Hidden), _)) => true,
        Ok((Some(Visibility::Inherited), Some(parent))) => is_hidden(parent.0, visibility),
        _ => false,
    }
}
