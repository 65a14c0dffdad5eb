//! Which marks go where.

use bevy::{ecs::entity::EntityHashMap, ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::marks::Marks;
use crate::{
    board::BoardGeometry,
    interaction::{
        DangerZone, HoveredTile, OverlayStyle, RangePreview, RoutePreview, Selected,
        selection::Viewer,
    },
    model::{Place, Side, Sides},
    nav::queries::Route,
    orders::AwaitingTurn,
    pathfinder::Pathfinder,
    unit::{OnTile, UnitOf},
};

/// A mesh for each board that has anything on it.
pub type Painted = EntityHashMap<Mesh>;

#[derive(SystemParam)]
pub struct OverlayParams<'w, 's> {
    style: Res<'w, OverlayStyle>,
    geometry: BoardGeometry<'w, 's>,
    viewer: Viewer<'w, 's>,
}

struct MeshBuilder<'a> {
    style: &'a OverlayStyle,
    geometry: &'a BoardGeometry<'a, 'a>,
    explorers: Sides,
    boards: EntityHashMap<Option<Marks<'a>>>,
}

impl<'a> MeshBuilder<'a> {
    fn new(params: &'a OverlayParams) -> Self {
        Self {
            style: &params.style,
            geometry: &params.geometry,
            explorers: params.viewer.explorers(),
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

pub fn danger(params: OverlayParams, zone: Option<Res<DangerZone>>) -> Painted {
    let mut builder = MeshBuilder::new(&params);
    let color = params.style.danger;
    builder.on_each(zone.iter().flat_map(|zone| zone.iter()), |marks, _, tiles| {
        marks.hatch(tiles, color);
        marks.border(tiles, color);
    });
    builder.finish()
}

pub fn ranges(params: OverlayParams, previews: Query<&RangePreview>) -> Painted {
    let mut builder = MeshBuilder::new(&params);
    for RangePreview { range, reach } in &previews {
        let OverlayStyle { range: tint, range_border, reach: bracket, .. } = *params.style;
        builder.on_each(range.iter().map(|(place, _)| place), |marks, _, tiles| {
            marks.fill(tiles, tint);
            marks.border(tiles, range_border);
        });
        let beyond = reach.iter().filter(|&place| !range.contains(place));
        builder.on_each(beyond, |marks, _, tiles| marks.brackets(tiles, bracket));
    }
    builder.finish()
}

pub fn cursor(
    params: OverlayParams,
    hovered: Res<HoveredTile>,
    selected: Query<(Entity, &UnitOf, &OnTile, Option<&RoutePreview>), With<Selected>>,
    standing_orders: Query<(&Route, Option<&Side>), With<AwaitingTurn>>,
    mut paths: Pathfinder,
) -> Painted {
    let (mut builder, style) = (MeshBuilder::new(&params), &*params.style);
    if let Some(place) = hovered.0 {
        builder.on(place.board, |marks| marks.frame(place.tile, style.hovered));
    }
    for (unit, board, tile, preview) in &selected {
        builder.on(board.0, |marks| marks.frame(tile.0, style.selected));
        let is_players = |&(_, side): &(_, Option<&Side>)| {
            params.viewer.player.as_ref().is_none_or(|player| side == Some(&player.0))
        };
        if let Some((route, _)) = standing_orders.get(unit).ok().filter(is_players) {
            // The order itself is looked at again only when the unit's next turn comes.
            let as_things_stand =
                paths.follow(unit, route.places()).or_else(|_| paths.route(unit, route.end()));
            as_things_stand.iter().for_each(|route| builder.arrow(route, style.standing_order));
        }
        let Some(RoutePreview { goal, route }) = preview else {
            continue;
        };
        route.iter().for_each(|route| builder.arrow(route, style.route));
        if !route.as_ref().is_ok_and(|route| route.end() == *goal) {
            builder.on(goal.board, |marks| marks.cross(goal.tile));
        }
    }
    builder.finish()
}
