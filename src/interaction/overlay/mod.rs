//! Draws the selection and the route preview.

mod canvas;
mod marks;

use bevy::{
    camera::visibility::{RenderLayers, VisibilitySystems},
    ecs::entity::EntityHashMap,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use crate::prelude::*;
use marks::Marks;

/// Frames the selected unit and the hovered tile, and draws the previewed route as an arrow, or a
/// cross where there is none.
///
/// It needs no asset, and is one mesh for each board, as a child of it. An app with no 2D renderer
/// draws nothing. [`OverlayStyle`] restyles or hides it.
#[derive(Default)]
pub struct OverlayPlugin;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        let can_draw =
            resource_exists::<Assets<Mesh>>.and_then(resource_exists::<Assets<ColorMaterial>>);
        app.init_resource::<OverlayStyle>().init_resource::<HoveredTile>().add_systems(
            PostUpdate,
            paint
                .pipe(show)
                .run_if(can_draw.and_then(is_outdated))
                .in_set(MovementSystems::Overlay)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(bevy::asset::AssetEventSystems),
        );
    }
}

/// How the overlay looks. `Color::NONE` leaves a mark out.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct OverlayStyle {
    /// Set it to `Visibility::Hidden` to switch the overlay off.
    pub visibility: Visibility,
    /// The frame around the selected unit's tile.
    pub selected: Color,
    /// The frame around the hovered tile.
    pub hovered: Color,
    /// The route's arrow.
    pub route: Color,
    /// The cross on a tile that has no route.
    pub no_route: Color,
    /// The thin edge around every mark.
    pub edge: Color,
    /// The width of the arrow, as a share of a tile.
    pub line_width: f32,
    /// How far above its map the overlay is drawn. Units should be higher.
    pub z: f32,
}

impl Default for OverlayStyle {
    fn default() -> Self {
        Self {
            visibility: Visibility::Inherited,
            selected: Color::srgb_u8(255, 221, 87),
            hovered: Color::WHITE,
            route: Color::srgb_u8(255, 221, 87),
            no_route: Color::srgb_u8(240, 80, 50),
            edge: Color::srgb_u8(24, 20, 37),
            line_width: 0.14,
            z: 0.5,
        }
    }
}

/// The mesh on one board.
#[derive(Component)]
struct Overlay;

fn is_outdated(
    style: Res<OverlayStyle>,
    hovered: Res<HoveredTile>,
    units: Query<
        (),
        (
            With<Selected>,
            Or<(Changed<Selected>, Changed<RoutePreview>, Changed<OnTile>, Changed<UnitOf>)>,
        ),
    >,
    maps: Query<(), (With<Board>, Or<(Reshaped, Changed<RenderLayers>)>)>,
    mut deselected: RemovedComponents<Selected>,
    mut unpreviewed: RemovedComponents<RoutePreview>,
) -> bool {
    let removed = deselected.read().count() + unpreviewed.read().count();
    removed > 0
        || style.is_changed()
        || hovered.is_changed()
        || !units.is_empty()
        || !maps.is_empty()
}

type Reshaped = Or<(
    Changed<TilemapSize>,
    Changed<TilemapGridSize>,
    Changed<TilemapTileSize>,
    Changed<TilemapType>,
    Changed<TilemapAnchor>,
)>;

fn paint(
    style: Res<OverlayStyle>,
    hovered: Res<HoveredTile>,
    selected: Query<(&UnitOf, &OnTile, Option<&RoutePreview>), With<Selected>>,
    geometry: BoardGeometry,
) -> EntityHashMap<Mesh> {
    let mut boards = EntityHashMap::<Option<Marks>>::new();
    let mut on = |board, draw: &dyn Fn(&mut Marks)| {
        let marks = boards
            .entry(board)
            .or_insert_with(|| Some(Marks::new(geometry.layout(board)?, &style)));
        marks.iter_mut().for_each(draw);
    };
    if let Some(place) = hovered.0 {
        on(place.board, &|marks| marks.frame(place.tile, style.hovered));
    }
    for (board, tile, preview) in &selected {
        on(board.0, &|marks| marks.frame(tile.0, style.selected));
        match preview {
            Some(RoutePreview { route: Ok(route), .. }) => on(board.0, &|marks| marks.arrow(route)),
            Some(RoutePreview { goal, .. }) => on(goal.board, &|marks| marks.cross(goal.tile)),
            None => {}
        }
    }
    boards
        .into_iter()
        .filter_map(|(board, marks)| Some((board, marks?.canvas.into_mesh()?)))
        .collect()
}

fn show(
    In(mut painted): In<EntityHashMap<Mesh>>,
    style: Res<OverlayStyle>,
    overlays: Query<(Entity, &ChildOf), With<Overlay>>,
    layers: Query<&RenderLayers>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ColorMaterial>>),
    mut material: Local<Option<Handle<ColorMaterial>>>,
    mut commands: Commands,
) {
    let mut looks = |board, mesh| {
        let layers = layers.get(board).cloned().unwrap_or_default();
        (Mesh2d(meshes.add(mesh)), Transform::from_xyz(0.0, 0.0, style.z), style.visibility, layers)
    };
    for (overlay, board) in &overlays {
        match painted.remove(&board.0) {
            Some(mesh) => commands.entity(overlay).try_insert(looks(board.0, mesh)),
            None => commands.entity(overlay).try_insert(Visibility::Hidden),
        };
    }
    for (board, mesh) in painted {
        let material = material.get_or_insert_with(|| materials.add(ColorMaterial::default()));
        commands.spawn((
            Overlay,
            ChildOf(board),
            MeshMaterial2d(material.clone()),
            looks(board, mesh),
        ));
    }
}
