//! Two allied armies trade banks, again and again, past sentries who step aside for them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::common;

const MAP: &str = "
    22...............WWWWW...........222....
    222..............WWWWW............22....
    .2.......##.......WWWWW............2....
    .........##.......WWWWW.................
    ..................WWWWW....##...........
    .............22..WWWWW.....##...........
    ............222..WWWWW..................
    .............2...WWWWW..................
    ................WWWWWWW.......S.........
    ..............S.1111111.................
    ................1111111.................
    ................1111111..S..............
    ..........S.....WWWWWWW.................
    .................WWWWW..................
    ............##...WWWWW...222............
    ............##....WWWWW..2222...........
    ..................WWWWW...22............
    ...22..............WWWWW................
    ..2222.............WWWWW...........22...
    ...222.............WWWWW..........2222..";

const ARMY: UVec2 = uvec2(6, 8);
const CAMPS: [TilePos; 2] = [TilePos::new(5, 9), TilePos::new(34, 9)];

/// The camp that a unit last set out for.
#[derive(Component)]
struct Bound(usize);

pub fn show() {
    let all_at_rest = not(any_with_component::<Order>);
    common::app("Armies trade banks, and yellow sentries step aside. Click or shift-click units, then a tile")
        .insert_resource(Alliances(vec![Sides::ALL]))
        .add_systems(Startup, setup)
        .add_systems(Update, march.run_if(all_at_rest))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let text: TextMap = MAP.parse()?;
    let (map, tiles) =
        common::spawn_map(&mut commands, &assets, &text, TilemapType::Square, Vec2::splat(31.0));
    let soldier =
        |side, tile| (common::soldier(&assets, side), UnitOf(map), OnTile(tile), MakesWay);
    let small = Transform::from_xyz(0.0, 0.0, 2.0).with_scale(Vec3::splat(2.0));
    for (tile, symbol) in text.symbols() {
        let mut tint =
            |color| commands.entity(tiles.get(&tile).unwrap()).insert(TileColor(color)).id();
        match symbol {
            'W' => _ = tint(Color::srgb(0.25, 0.45, 0.72)),
            '1' => _ = tint(Color::srgb(0.66, 0.52, 0.36)),
            'S' => {
                let mut sentry = commands.spawn(soldier(Side(0), tile));
                let gilded = |mut sprite: Mut<Sprite>| sprite.color = Color::srgb(2.2, 1.7, 0.3);
                sentry.insert(small).entry::<Sprite>().and_modify(gilded);
            }
            _ => {}
        }
    }
    for (army, camp) in CAMPS.into_iter().enumerate() {
        for index in 0..ARMY.element_product() {
            let tile = UVec2::from(camp) - ARMY / 2 + uvec2(index % ARMY.x, index / ARMY.x);
            let speed = Speed(4.0 + (index % 3) as f32);
            commands.spawn(soldier(Side(army as u8), tile.into())).insert((
                small,
                speed,
                Bound(army),
            ));
        }
    }
    Ok(())
}

fn march(mut units: Query<(Entity, &mut Bound)>, mut commands: Commands) {
    units.iter_mut().for_each(|(_, mut bound)| bound.0 = 1 - bound.0);
    for (index, camp) in CAMPS.into_iter().enumerate() {
        let army = units.iter().filter_map(|(unit, bound)| (bound.0 == index).then_some(unit));
        commands.trigger(MoveGroup::new(army, camp));
    }
}
