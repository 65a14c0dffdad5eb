use super::*;

const PLAIN: Terrain = Terrain::new(1).named("plain");
const FOREST: Terrain = Terrain::new(2).named("forest");
const MOUNTAIN: Terrain = Terrain::new(4).named("mountain");
const SEA: Terrain = Terrain::IMPASSABLE.named("sea");

fn boat() -> MovementClass {
    MovementClass::nowhere().with("sea", 1)
}

fn corridor(terrains: &[Terrain]) -> Case {
    let mut case = Case::new(&".".repeat(terrains.len()), 6);
    (0..).zip(terrains).for_each(|(x, &terrain)| case.paint_columns([x], terrain));
    case
}

fn furthest(mut case: Case) -> (u32, f64) {
    let last = *case.range().last().unwrap();
    (last, case.between(0, last).unwrap())
}

#[test]
fn each_class_has_its_own_costs() {
    let horse = MovementClass::default().with("forest", 3).without("mountain");
    let flier = MovementClass::default().with("forest", 1).with("mountain", 1).with("sea", 1);
    for (class, expected) in
        [(MovementClass::default(), (2, 6.0)), (horse, (1, 3.0)), (flier, (3, 3.0))]
    {
        assert_eq!(furthest(corridor(&[PLAIN, FOREST, MOUNTAIN, SEA]).with(class)), expected);
    }
    assert_eq!(furthest(corridor(&[SEA, SEA, PLAIN]).with(boat())), (1, 1.0));
}

#[test]
fn a_unit_can_leave_ground_that_its_class_cannot_enter() {
    let mut case = corridor(&[PLAIN, SEA, SEA]).with(boat());
    assert_eq!(
        (case.between(0, 2), case.between(2, 0)),
        (Ok(2.0), Err(RouteError::GoalImpassable))
    );
}

#[test]
fn more_classes_than_a_board_keeps_are_all_right_and_fresh() {
    let mut case = corridor(&[PLAIN, FOREST]).with(MovementPoints::new(999));
    for points in (1..100).chain([1]) {
        case = case.with(MovementClass::default().with("forest", points));
        assert_eq!(case.price(), Ok(points.into()));
    }
    case.paint_columns([1], MOUNTAIN);
    assert_eq!(case.price(), Ok(4.0));
}

fn cover(case: &mut Case, x: u32, tile: impl Bundle) -> Entity {
    let layer = case.game.spawn(LayerOf(case.board));
    case.spawn((TilePos::new(x, 0), TilemapId(layer), tile));
    layer
}

#[test]
fn stacked_layers_combine() {
    let mut case = Case::free("S3.");
    let layer = cover(&mut case, 1, FOREST);
    for (blend, expected) in
        [(Blend::Top, 2.0), (Blend::Worse, 3.0), (Blend::Better, 2.0), (Blend::Sum, 5.0)]
    {
        case.insert(layer, blend);
        assert_eq!((case.between(0, 1), case.between(1, 2)), (Ok(expected), Ok(1.0)));
    }
    cover(&mut case, 1, ());
    assert_eq!(case.between(0, 1), Ok(5.0), "a tile with no terrain changes nothing");
    case.despawn(layer);
    assert_eq!(case.between(0, 1), Ok(3.0));
}

#[test]
fn a_bridge_carries_foot_and_lets_boats_under() {
    let mut case = corridor(&[SEA, SEA]);
    cover(&mut case, 1, (Terrain::new(1).named("bridge"), Blend::Better));
    assert_eq!((case.price(), case.with(boat()).price()), (Ok(1.0), Ok(1.0)));
}

#[test]
fn a_layer_of_another_size_covers_what_it_overlaps() {
    let mut case = Case::free("S..G");
    let layer = cover(&mut case, 5, Terrain::new(7));
    case.insert(layer, TilemapSize::new(9, 9));
    assert_eq!(case.price(), Ok(3.0));
    for (offset, expected) in [(-3, 9.0), (-9, 3.0), (i32::MAX, 3.0)] {
        case.insert(layer, LayerOffset(ivec2(offset, 0)));
        assert_eq!(case.price(), Ok(expected));
    }
}

#[test]
fn a_road_needs_both_ends() {
    let mut case = Case::free("22222");
    case.paint_columns(1..4, Road(cost(0.5)));
    assert_eq!(case.price(), Ok(5.0));
    assert_eq!(case.with(MovementClass::default().ignoring_roads()).price(), Ok(8.0));
}

#[test]
fn a_board_charges_the_tile_entered_or_the_tile_left() {
    let mut case = Case::free("132");
    assert_eq!((case.between(0, 2), case.between(2, 0)), (Ok(5.0), Ok(4.0)));
    case.configure(ChargeTileLeft);
    assert_eq!((case.between(0, 2), case.between(2, 0)), (Ok(4.0), Ok(5.0)));
}
