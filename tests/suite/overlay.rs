//! What the overlay draws, read back from its mesh.

use bevy::mesh::VertexAttributeValues;

use crate::game::*;

pub fn drawing_game(map: &str) -> Game {
    let mut game = Game::new(map);
    game.add_plugins(AssetPlugin::default()).init_asset::<Mesh>().init_asset::<ColorMaterial>();
    game
}

/// The columns in which anything is drawn in a colour.
pub fn columns_in(game: &mut Game, color: Color) -> Vec<i32> {
    game.update();
    let mut overlays = game.world_mut().query::<(&Mesh2d, &Visibility)>();
    assert!(overlays.iter(game.world()).count() <= 3);
    let mut columns = Vec::new();
    for (mesh, _) in
        overlays.iter(game.world()).filter(|(_, visibility)| *visibility != Visibility::Hidden)
    {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let Some(VertexAttributeValues::Float32x4(colors)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR)
        else {
            panic!()
        };
        let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let painted = points
            .iter()
            .zip(colors)
            .filter(|(_, rgba)| **rgba == color.to_linear().to_f32_array());
        columns.extend(
            painted
                .map(|([x, ..], _)| x / 16.0)
                .filter(|x| (x.fract().abs() - 0.5).abs() > 0.01)
                .map(|x| x.round() as i32),
        );
    }
    columns.sort_unstable();
    columns.dedup();
    columns
}

#[test]
fn the_overlay_follows_the_selection_the_map_and_its_style() {
    let mut game = drawing_game(".S.G.");
    let [selected, route, no_route] = [0.1, 0.2, 0.3].map(|red| Color::srgb(red, 0.0, 0.0));
    game.insert_resource(OverlayStyle { selected, route, no_route, ..default() });
    let entity = game.unit('S');
    game.trigger(Select { entity });
    assert_eq!(columns_in(&mut game, selected), [1]);

    let goal = game.place(game.mark('G'));
    game.insert_resource(HoveredTile(Some(goal)));
    assert_eq!(columns_in(&mut game, route), [1, 2, 3]);
    game.paint(game.at(2, 0), Terrain::IMPASSABLE);
    assert_eq!((columns_in(&mut game, no_route), columns_in(&mut game, route)), (vec![3], vec![]));

    for (visibility, expected) in [(Visibility::Hidden, vec![]), (Visibility::Inherited, vec![3])] {
        game.world_mut().resource_mut::<OverlayStyle>().visibility = visibility;
        assert_eq!(columns_in(&mut game, no_route), expected);
    }
    game.trigger(Deselect);
    assert_eq!(
        (columns_in(&mut game, selected), columns_in(&mut game, no_route)),
        (vec![], vec![])
    );
}

#[test]
fn ranges_and_danger_are_drawn_and_refresh_under_a_still_cursor() {
    let mut game = drawing_game("S........E");
    let [range, reach, danger, edge] = [0.1, 0.2, 0.3, 0.4].map(|red| Color::srgb(red, 0.0, 0.0));
    game.insert_resource(OverlayStyle { range, reach, danger, edge, ..default() });
    let [entity, enemy] = ['S', 'E'].map(|mark| game.unit(mark));
    game.insert(entity, (Side(0), MovementPoints::new(2), Weapon::MELEE));
    game.insert(enemy, (Side(1), MovementPoints::new(1), Weapon::MELEE));
    game.insert_resource(PlayerSide(Side(0))).init_resource::<DangerZone>();
    game.trigger(Select { entity });
    let drawn = |game: &mut Game| [range, reach, danger].map(|color| columns_in(game, color));
    assert_eq!(drawn(&mut game), [vec![0, 1, 2], vec![3], vec![7, 8, 9]]);

    game.insert(entity, MovementPoints::new(1));
    game.insert(enemy, Hidden::default());
    assert_eq!(drawn(&mut game), [vec![0, 1], vec![2], vec![]]);
    game.remove::<Hidden>(enemy);
    assert_eq!(drawn(&mut game)[2], [7, 8, 9]);
    game.world_mut().remove_resource::<DangerZone>();
    assert_eq!(drawn(&mut game)[2], [0; 0]);
}
