//! Draws the selection and its previews.

mod canvas;
mod digits;
mod marks;
mod paint;
mod style;

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::{RenderLayers, VisibilitySystems},
    ecs::entity_disabling::Disabled,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::selection::Viewer;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Board, Lift},
    interaction::{DangerZone, HoveredTile, PlayerSide, RangePreview, RoutePreview, Selected},
    model::Sides,
    orders::AwaitingTurn,
    pathfinder::Pathfinder,
    schedule::MovementSystems,
};
use paint::Painted;

pub use style::OverlayStyle;

/// Draws the move range, the attack range, the [`DangerZone`], frames on the selected and hovered
/// tiles, and the previewed route as an arrow with turn numbers, or a cross where there is none.
///
/// It needs no asset. It is at most three meshes for each board, as children of it, however large
/// the range. An app with no 2D renderer draws nothing. [`OverlayStyle`] restyles or hides it.
#[derive(Default)]
pub struct OverlayPlugin;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        let can_draw =
            resource_exists::<Assets<Mesh>>.and_then(resource_exists::<Assets<ColorMaterial>>);
        let cursor_changed = changed::<Selected>
            .or_eager(changed::<RoutePreview>)
            .or_eager(changed::<AwaitingTurn>)
            .or_eager(resource_changed::<HoveredTile>)
            .or_eager(resource_changed_or_removed::<PlayerSide>);
        app.init_resource::<OverlayStyle>().init_resource::<HoveredTile>().add_systems(
            PostUpdate,
            (
                paint::ranges
                    .pipe(show::<0>)
                    .run_if(changed::<RangePreview>.or_eager(is_outdated::<0>)),
                paint::danger
                    .pipe(show::<1>)
                    .run_if(resource_changed_or_removed::<DangerZone>.or_eager(is_outdated::<1>)),
                paint::cursor
                    .pipe(show::<2>)
                    .run_if(cursor_changed.or_eager(is_outdated::<2>).or_eager(board_changed)),
            )
                .chain()
                .run_if(can_draw)
                .in_set(MovementSystems::Overlay)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(AssetEventSystems),
        );
    }
}

/// One of a board's meshes. Each is redrawn only when what it shows changes, so that moving the
/// cursor never redraws a range. A clone keeps this, so that it is found and redrawn.
#[derive(Component, Clone)]
struct Overlay<const LEVEL: u8>;

fn changed<C: Component>(
    changed: Query<(), Changed<C>>,
    mut removed: RemovedComponents<C>,
) -> bool {
    removed.read().count() > 0 || !changed.is_empty()
}

/// The selected unit can have moved, or its standing order can have a new way to go.
fn board_changed(paths: Pathfinder, selected: Query<(), With<Selected>>) -> bool {
    paths.is_changed() && !selected.is_empty()
}

type Reshaped = Or<(
    Changed<TilemapSize>,
    Changed<TilemapGridSize>,
    Changed<TilemapTileSize>,
    Changed<TilemapType>,
    Changed<TilemapAnchor>,
    Changed<Lift>,
    Changed<RenderLayers>,
)>;

/// Whether a level has to be redrawn, although what it shows is the same.
fn is_outdated<const LEVEL: u8>(
    (style, viewer): (Res<OverlayStyle>, Viewer),
    reshaped: Query<(), (With<Board>, Reshaped)>,
    boards: Query<(Entity, Has<Lift>, Has<RenderLayers>, Has<TilemapAnchor>), With<Board>>,
    overlays: Query<(), With<Overlay<LEVEL>>>,
    paths: Pathfinder,
    // Change detection misses what is removed, disabled or enabled.
    (mut last_boards, mut last): (Local<Vec<(Entity, bool, bool, bool)>>, Local<(usize, Sides)>),
) -> bool {
    let boards_changed = !last_boards.iter().copied().eq(&boards);
    if boards_changed {
        *last_boards = boards.iter().collect();
    }
    let now = (overlays.count(), viewer.explorers());
    let (count, explorers) = std::mem::replace(&mut *last, now);
    let heights_may_have_changed =
        (paths.is_changed() || explorers != now.1) && boards.iter().any(|(_, lifted, ..)| lifted);
    style.is_changed()
        || boards_changed
        || !reshaped.is_empty()
        || count != now.0
        || heights_may_have_changed
}

fn show<const LEVEL: u8>(
    In(mut painted): In<Painted>,
    style: Res<OverlayStyle>,
    overlays: Query<(Entity, &ChildOf), (With<Overlay<LEVEL>>, Allow<Disabled>)>,
    boards: Query<Option<&RenderLayers>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ColorMaterial>>),
    mut material: Local<Option<Handle<ColorMaterial>>>,
    mut commands: Commands,
) {
    // A disabled board shows nothing.
    painted.retain(|&board, _| boards.contains(board));
    let transform = Transform::from_xyz(0.0, 0.0, style.z + f32::from(LEVEL) * 0.01);
    let mut looks = |board, mesh| {
        let layers = boards.get(board).ok().flatten().cloned().unwrap_or_default();
        (Mesh2d(meshes.add(mesh)), transform, style.visibility, layers)
    };
    for (overlay, board) in &overlays {
        match painted.remove(&board.0) {
            Some(mesh) => {
                commands.entity(overlay).try_insert(looks(board.0, mesh)).try_remove::<Disabled>()
            }
            None => commands.entity(overlay).try_insert(Visibility::Hidden),
        };
    }
    for (board, mesh) in painted {
        let material = material.get_or_insert_with(|| materials.add(ColorMaterial::default()));
        commands.spawn((
            Overlay::<LEVEL>,
            ChildOf(board),
            MeshMaterial2d(material.clone()),
            looks(board, mesh),
        ));
    }
}
