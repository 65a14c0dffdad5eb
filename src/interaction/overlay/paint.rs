//! Which marks go where.

use bevy::{ecs::entity::EntityHashMap, ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::marks::Marks;
use crate::{interaction::selection::Viewer, prelude::*};

/// A mesh for each board that has anything on it.
pub type Painted = EntityHashMap<Mesh>;

#[derive(SystemParam)]
pub struct Studio<'w, 's> {
    style: Res<'w, OverlayStyle>,
    geometry: BoardGeometry<'w, 's>,
    viewer: Viewer<'w, 's>,
}

struct Easel<'a> {
    style: &'a OverlayStyle,
    geometry: &'a BoardGeometry<'a, 'a>,
    explorers: Sides,
    boards: EntityHashMap<Option<Marks<'a>>>,
}

impl<'a> Easel<'a> {
    fn new(studio: &'a Studio) -> Self {
        Self {
            style: &studio.style,
            geometry: &studio.geometry,
            explorers: studio.viewer.explorers(),
            boards: default(),
        }
    }

    fn on(&mut self, board: Entity, draw: impl FnOnce(&mut Marks<'a>)) {
        let marks = self.boards.entry(board).or_insert_with(|| {
            Some(Marks::new(self.geometry.layout(board)?.seen_by(self.explorers), self.style))
        });
        marks.as_mut().map(draw);
    }

    fn on_each(
        &mut self,
        places: impl Iterator<Item = Place>,
        draw: impl Fn(&mut Marks, Entity, &[TilePos]),
    ) {
        let mut by_board = EntityHashMap::<Vec<_>>::new();
        places.for_each(|place| by_board.entry(place.board).or_default().push(place.tile));
        for (board, tiles) in by_board {
            self.on(board, |marks| draw(marks, board, &tiles));
        }
    }

    fn arrow(&mut self, route: &Route, color: Color) {
        self.on_each(route.places(), |marks, board, _| marks.arrow(route, board, color));
    }

    fn finish(self) -> Painted {
        self.boards
            .into_iter()
            .filter_map(|(board, marks)| Some((board, marks?.canvas.into_mesh()?)))
            .collect()
    }
}

pub fn danger(studio: Studio, zone: Option<Res<DangerZone>>) -> Painted {
    let mut easel = Easel::new(&studio);
    let color = studio.style.danger;
    easel.on_each(zone.iter().flat_map(|zone| zone.iter()), |marks, _, tiles| {
        marks.hatch(tiles, color);
        marks.border(tiles, color);
    });
    easel.finish()
}

pub fn ranges(studio: Studio, previews: Query<&RangePreview>) -> Painted {
    let mut easel = Easel::new(&studio);
    for RangePreview { range, reach } in &previews {
        let OverlayStyle { range: tint, range_border, reach: bracket, .. } = *studio.style;
        easel.on_each(range.iter().map(|(place, _)| place), |marks, _, tiles| {
            marks.fill(tiles, tint);
            marks.border(tiles, range_border);
        });
        let beyond = reach.iter().filter(|&place| !range.contains(place));
        easel.on_each(beyond, |marks, _, tiles| marks.brackets(tiles, bracket));
    }
    easel.finish()
}

pub fn cursor(
    studio: Studio,
    hovered: Res<HoveredTile>,
    selected: Query<(Entity, &UnitOf, &OnTile, Option<&RoutePreview>), With<Selected>>,
    standing_orders: Query<(&Route, Option<&Side>), With<AwaitingTurn>>,
    mut paths: Pathfinder,
) -> Painted {
    let (mut easel, style) = (Easel::new(&studio), &*studio.style);
    if let Some(place) = hovered.0 {
        easel.on(place.board, |marks| marks.frame(place.tile, style.hovered));
    }
    for (unit, board, tile, preview) in &selected {
        easel.on(board.0, |marks| marks.frame(tile.0, style.selected));
        let is_players = |&(_, side): &(_, Option<&Side>)| {
            studio.viewer.player.as_ref().is_none_or(|player| side == Some(&player.0))
        };
        if let Some((route, _)) = standing_orders.get(unit).ok().filter(is_players) {
            // The order itself is looked at again only when the unit's next turn comes.
            let as_things_stand =
                paths.follow(unit, route.places()).or_else(|_| paths.route(unit, route.end()));
            as_things_stand.iter().for_each(|route| easel.arrow(route, style.standing_order));
        }
        let Some(RoutePreview { goal, route }) = preview else {
            continue;
        };
        route.iter().for_each(|route| easel.arrow(route, style.route));
        if !route.as_ref().is_ok_and(|route| route.end() == *goal) {
            easel.on(goal.board, |marks| marks.cross(goal.tile));
        }
    }
    easel.finish()
}
