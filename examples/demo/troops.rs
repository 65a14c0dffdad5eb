//! The units: their rules and their looks.

use bevy::{math::CompassQuadrant, prelude::*};
use bevy_tactical_movement::prelude::*;

use crate::{ZOOM, battlefield::TILE};

/// Each row of `units.png` is one unit: this many frames facing south, then east, north and west.
const FRAMES: usize = 4;
const ROW: usize = 4 * FRAMES;

pub const BLUE: Side = Side(0);
pub const RED: Side = Side(1);

/// In the order of the rows of `units.png`, for each side.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "demo"]
pub enum Kind {
    Soldier,
    Rider,
    Eagle,
    Boat,
}

impl Kind {
    fn rules(self) -> impl Bundle {
        let (name, points, weapon) = match self {
            Self::Soldier => ("Soldier", 4, Weapon::MELEE),
            Self::Rider => ("Rider", 6, Weapon::MELEE),
            Self::Eagle => ("Eagle", 5, Weapon::MELEE),
            Self::Boat => ("Boat", 5, Weapon { min: 2, max: 2 }),
        };
        (Name::new(name), ClassName::new(name), MovementPoints::new(points), weapon, PassesAllies)
    }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(PlayerSide(BLUE))
        .add_observer(dress)
        .add_systems(Update, (animate, hide_the_unseen, show_points));
}

pub fn spawn(In(map): In<Entity>, mut commands: Commands) {
    let mut spawn = |side: Side, kind: Kind, x, y| {
        let place = (UnitOf(map), OnTile::new(x, y));
        commands.spawn((place, side, kind, kind.rules(), Speed(5.0), Selectable)).id()
    };
    spawn(BLUE, Kind::Soldier, 5, 7);
    spawn(BLUE, Kind::Rider, 3, 7);
    spawn(BLUE, Kind::Eagle, 6, 10);
    spawn(BLUE, Kind::Boat, 9, 2);
    spawn(RED, Kind::Rider, 19, 3);
    spawn(RED, Kind::Soldier, 17, 11);
    spawn(RED, Kind::Eagle, 15, 11);
    let ambusher = spawn(RED, Kind::Soldier, 16, 6);
    commands.entity(ambusher).insert((Hidden::default(), Ambush(Adjacency::Edges)));
}

/// Gives a unit its looks, and nothing that the rules read. `animate` picks its picture.
fn dress(
    unit: On<Add<Kind>>,
    assets: Res<AssetServer>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut commands: Commands,
) {
    let layout = TextureAtlasLayout::from_grid(UVec2::splat(TILE), ROW as u32, 8, None, None);
    commands.entity(unit.entity).insert((
        Sprite::from_atlas_image(assets.load("units.png"), layouts.add(layout).into()),
        Transform::from_xyz(0.0, 0.0, 1.0),
        TileOffset(vec2(0.0, 2.0)),
        children![(
            Text2d::default(),
            TextFont::from_font_size(15.0),
            TextBackgroundColor(Color::srgb_u8(24, 20, 37)),
            Transform::from_xyz(5.0, -7.0, 0.1).with_scale(Vec3::splat(1.0 / ZOOM)),
        )],
    ));
}

fn hide_the_unseen(paths: Pathfinder, mut units: Query<(Entity, &mut Visibility), With<Hidden>>) {
    for (unit, mut visibility) in &mut units {
        visibility.set_if_neq(if paths.is_seen_by(unit, BLUE) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

fn show_points(
    units: Query<(&MovementPoints, &Side, &Children), Changed<MovementPoints>>,
    mut labels: Query<&mut Text2d>,
) {
    for (points, _, children) in units.iter().filter(|&(_, &side, _)| side == BLUE) {
        if let Ok(mut label) = labels.get_mut(children[0]) {
            label.0 = points.left().to_string();
        }
    }
}

fn animate(mut units: Query<(&mut Sprite, &Kind, &Side, &Facing, Option<&Step>)>) {
    for (mut sprite, &kind, side, facing, step) in &mut units {
        let way = match CompassQuadrant::from(facing.0) {
            CompassQuadrant::South => 0,
            CompassQuadrant::East => 1,
            CompassQuadrant::North => 2,
            CompassQuadrant::West => 3,
        };
        // One cycle to a tile, so feet keep time with the ground.
        let frame = step.map_or(0, |step| (step.fraction() * FRAMES as f32) as usize % FRAMES);
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = (usize::from(side.0) * 4 + kind as usize) * ROW + way * FRAMES + frame;
        }
    }
}
