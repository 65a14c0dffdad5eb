//! Plays a distance field back, nearest tiles first, in the order that the wave claimed them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::Target;

const POINTS_PER_SECOND: f64 = 7.0;
const ROUTE: Color = Color::srgb(1.0, 0.87, 0.34);
const INK: Color = Color::srgb(0.1, 0.08, 0.15);

#[derive(Resource, Default)]
pub struct Wave {
    field: Option<Field>,
    /// The distance that the picture has spread to.
    front: f64,
    unit_sent: bool,
    pub news: String,
}

impl Wave {
    fn distance(&self, tile: TilePos) -> Option<f64> {
        let distance = self.field.as_ref()?.distance(tile).ok()?;
        Some(distance.as_f64()).filter(|&distance| distance <= self.front)
    }
}

/// The label on a tile.
#[derive(Component)]
pub struct Number(TilePos);

impl Number {
    pub fn bundle(tile: TilePos) -> impl Bundle {
        (Self(tile), Text2d::default(), TextFont::from_font_size(15.0), TextColor(INK))
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Wave>().add_systems(Update, (spread, tint_tiles, label_tiles).chain());
}

fn spread(
    time: Res<Time>,
    target: Res<Target>,
    unit: Single<(Entity, &OnTile)>,
    mut wave: ResMut<Wave>,
    mut paths: Pathfinder,
    mut commands: Commands,
) {
    let (unit, on) = *unit;
    if target.is_changed() {
        *wave = Wave::default();
    }
    if target.is_changed() || paths.is_changed() {
        wave.field = paths.field(Search::unit(unit).at(target.0)).ok();
        wave.news = match paths.route(unit, target.0) {
            Ok(route) => format!("Cost to go: {}", route.cost()),
            Err(error) => format!("No route: {error}"),
        };
    }
    wave.front += time.delta_secs_f64() * POINTS_PER_SECOND;
    if !wave.unit_sent && wave.distance(on.0).is_some() {
        wave.unit_sent = true;
        commands.trigger(MoveTo::new(unit, target.0));
    }
}

fn tint_tiles(
    wave: Res<Wave>,
    route: Option<Single<&Route>>,
    mut tiles: Query<(&TilePos, &Terrain, &mut TileColor)>,
) {
    for (&tile, &terrain, mut color) in &mut tiles {
        let ground =
            crate::common::tint(terrain).lighter(if terrain.cost().is_some() { 0.2 } else { 0.0 });
        let on_route = route.as_ref().is_some_and(|route| route.tiles().any(|step| step == tile));
        color.0 = match wave.distance(tile) {
            Some(distance) if on_route || distance == 0.0 => ground.mix(&ROUTE, 0.75),
            Some(distance) => ground.mix(
                &Color::srgb(0.2, 0.6, 1.0),
                (1.0 - (wave.front - distance) / 3.0).max(0.0) as f32,
            ),
            None => ground,
        };
    }
}

/// Writes each claimed tile's distance, and draws an arrow where the wave came in.
fn label_tiles(
    wave: Res<Wave>,
    board: Single<Entity, With<Board>>,
    geometry: BoardGeometry,
    mut numbers: Query<(&Number, &mut Text2d, &mut Transform)>,
    mut gizmos: Gizmos,
) {
    let center = |tile| geometry.center(Place::new(*board, tile)).unwrap_or_default().xy();
    for (&Number(tile), mut text, mut transform) in &mut numbers {
        let distance = wave.distance(tile);
        let number = distance.map(|distance| ((distance * 10.0).round() / 10.0).to_string());
        text.reborrow().map_unchanged(|text| &mut text.0).set_if_neq(number.unwrap_or_default());
        transform.translation = center(tile).extend(1.0);
        if let Some(from) =
            distance.and(wave.field.as_ref()).and_then(|field| field.reached_from(tile))
        {
            let edge = center(from.tile).midpoint(center(tile));
            let way = (center(tile) - center(from.tile)).normalize_or_zero() * 9.0;
            gizmos
                .arrow_2d(edge - way, edge + way, Color::srgb(0.1, 0.35, 0.75))
                .with_tip_length(7.0);
        }
    }
}
