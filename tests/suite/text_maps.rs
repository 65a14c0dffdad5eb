//! Reading maps from text.

use crate::game::*;

const LOPSIDED: &str = "A.#9\n.T3G\nS@.B";

#[test]
fn walls_units_and_goals_flip_the_same_way() {
    let map: TextMap = LOPSIDED.parse().unwrap();
    let mut game = Game::new(".");
    let board = map.spawn(&mut game.world_mut().commands(), TilemapType::Square);
    assert_eq!((map.start(), map.goal()), (Some(TilePos::new(0, 2)), Some(TilePos::new(3, 0))));
    assert_eq!((map.tile_at(3, 2), map.tile_at(4, 0), map.tile_at(0, 3)), (map.goal(), None, None));

    let unit = game.spawn((UnitOf(board), OnTile(map.goal().unwrap())));
    let range = game.ask(|paths| paths.range(unit)).unwrap();
    let reached = [(2, 2), (3, 1), (2, 1), (3, 0), (2, 0), (0, 0)]
        .map(|(x, y)| range.cost(map.tile_at(x, y).unwrap()));
    assert_eq!(
        reached,
        [Some(1), Some(1), Some(4), Some(10), None, None].map(|points| points.map(Cost::new))
    );
}

#[test]
fn on_hexes_odd_columns_sit_lower() {
    let height = |x| crate::oracle::center(TextMap::HEX, TilePos::new(x, 0)).y;
    assert!(height(1) < height(0) && height(1) < height(2));
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let with_header = format!("type octile\nheight 3\nwidth 4\nmap\n{LOPSIDED}\n");
    for clean in [LOPSIDED, &with_header] {
        for text in [
            clean.to_string(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            clean.replace('\n', " \t\n  "),
            format!("\n \n{clean}\n\n \n"),
            clean.to_lowercase(),
            clean.to_uppercase(),
        ] {
            assert_eq!(text.parse::<TextMap>(), LOPSIDED.parse(), "{text:?}");
        }
    }
}

#[test]
fn a_bad_file_names_the_cause_and_the_place() {
    let too_wide = ".".repeat(8193);
    for (text, message) in [
        ("", "line 1: the map is empty"),
        ("type octile\nheight 0\nwidth 0\nmap", "line 4: the map is empty"),
        (&too_wide, "line 1: the map is 8193x1, past the limit of 8192x8192"),
        (
            "height 99999\nwidth 2\nmap\n..",
            "line 4: the map is 2x99999, past the limit of 8192x8192",
        ),
        ("...\n..\n...", "line 2: the row has 2 tiles, not 3"),
        ("...\n\n...", "line 2: the row has 0 tiles, not 3"),
        ("...\n .é.", "line 2: unknown character 'é' in column 3"),
        ("A.\n.a", "line 2: a second 'a' in column 2"),
        ("height 3\nwidth 2\nmap\n..\n..", "line 5: the map has 2 rows, but its header says 3"),
        ("height 1\nwidth 3\nmap\n..", "line 4: the row has 2 tiles, not 3"),
        (
            "type octile\nheight x",
            "line 2: expected `type NAME`, `height NUMBER`, `width NUMBER` or `map` in the header",
        ),
    ] {
        assert_eq!(text.parse::<TextMap>().unwrap_err().to_string(), message);
    }
}

#[test]
fn water_is_entered_only_from_water() {
    let map: TextMap = "type octile\nheight 4\nwidth 3\nmap\n...\n.W.\n.W.\n...".parse().unwrap();
    let [south, north, land] = [1, 2, 3].map(|y| TilePos::new(1, y));
    let diagonals = Diagonals { corners: CornerCutting::Always, ..default() };
    for kind in MAP_TYPES {
        let mut game = Game::new(".");
        let board = map.spawn(&mut game.world_mut().commands(), kind);
        game.world_mut().flush();
        game.insert(board, diagonals);
        let mut has_route =
            |from, to: TilePos| game.ask(|paths| paths.route(Search::on(board, from), to).is_ok());
        assert!(has_route(south, north) && has_route(north, land), "{kind:?}");
        assert!(!has_route(land, north) && !has_route(land, south), "{kind:?}");
    }
}
