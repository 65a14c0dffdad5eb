//! What the overlay draws, read back from its mesh.

use bevy::mesh::VertexAttributeValues;

use crate::game::*;

fn drawing_game(map: &str) -> Game {
    let mut game = Game::new(map);
    game.add_plugins(AssetPlugin::default()).init_asset::<Mesh>().init_asset::<ColorMaterial>();
    game
}

/// The columns in which anything is drawn in a colour.
fn columns_in(game: &mut Game, color: Color) -> Vec<i32> {
    game.update();
    let mut overlays = game.world_mut().query::<(&Mesh2d, &Visibility)>();
    assert!(overlays.iter(game.world()).count() <= 1);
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
