//! Migrates format 1, which release 0.1.0 wrote, to format 2.
//!
//! Format 1 is Bevy's world format: each value under its type's path. The types here are frozen copies
//! of that release's, without the fields that only served to go on step for step. Where format 2 kept
//! a type's shape, its own type reads the value. Nothing here names a live type.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, de::DeserializeOwned};

use super::{
    error::SaveError,
    text::{error_in, parse},
};
use crate::save::data::{self, *};

const OURS: &str = "bevy_tactical_movement::";

/// The types that have a variant of [`Builtin`] with the same name and fields.
#[rustfmt::skip]
const SAME_FIELDS: &[&str] = &[
    "bevy_transform::components::transform::Transform", "bevy_ecs_tilemap::tiles::TilePos",
    "bevy_ecs_tilemap::tiles::TileTextureIndex", "bevy_ecs_tilemap::map::TilemapId",
    "bevy_ecs_tilemap::map::TilemapSize", "bevy_ecs_tilemap::map::TilemapGridSize",
    "bevy_ecs_tilemap::map::TilemapTileSize",
    "Board", "LayerOf", "Layers", "LayerOffset", "OwnCost", "TerrainName", "Road", "Penalty",
    "Height", "KnownTo", "Diagonals", "EmptyCells", "TerrainByTexture", "ChargeTileLeft", "Fog",
    "Lift", "DepthSort", "Placed", "Edge", "OnTile", "ClassName", "UnitOf", "Facing", "Side",
    "Footprint", "UnitLayer", "Climbing", "OneTurnOrders", "PassesAllies", "MakesWay",
    "ZoneOfControl", "Skirmisher", "Hidden", "Ambush", "Weapon", "Speed", "ManualPace", "Paused",
    "TileOffset", "NoGlide", "Selectable", "Selected", "SteeredArrow", "Alliances", "PlayerSide",
];

/// The types whose variant holds the whole value.
#[rustfmt::skip]
const WRAPPED: &[&str] = &[
    "bevy_ecs::name::Name", "bevy_ecs_tilemap::map::TilemapType",
    "bevy_ecs_tilemap::anchor::TilemapAnchor",
    "Terrain", "Blend", "Wrap", "Crossing", "MovementClass", "MovementPoints",
];

/// The types that a load works out again.
const DROPPED: &[&str] = &["Units", "Reserved", "OrdersGiven", "WalkingClock", "Gatherings"];

macro_rules! frozen {
    ($($item:item)*) => {$(#[derive(Deserialize)] $item)*};
}

frozen! {
    #[serde(deny_unknown_fields)]
    struct World { resources: Reflected, entities: BTreeMap<u64, Entity> }
    #[serde(deny_unknown_fields)]
    struct Entity { components: Reflected }
    struct Changes { rules: u64 }
    struct TileStorage { tiles: Vec<Option<u64>>, size: TilePos }

    struct Order {
        goal: Goal,
        routing: Routing,
        timing: Timing,
        commitment: Option<Commitment>,
        sequence: Sequence,
        began_on: Option<Id>,
        outcome: Option<MoveOutcome>,
    }
    enum Routing {
        Via(Vec<Goal>), Nearest, Exactly(Vec<Goal>), Shove, Teleport, Swap(Id), Gather(Sequence),
        Settle { group: Sequence }, Return((Direction,)),
    }
    enum Timing { Walked, Instant }
    struct Sequence { is_return: bool, number: u64 }
    struct Route { start: Place, steps: Vec<RouteStep>, begun: usize }
    struct RouteStep { to: Place }

    struct Leg {
        steps: Vec<SegmentStep>,
        at: Place,
        bounds: Bounds,
        partner: Option<Id>,
        /// The partner of a swap has landed.
        sealed: bool,
        clock: Clock,
        sequence: Sequence,
        forced: bool,
        checked: Option<(u64,)>,
    }
    struct Bounds { places: [Place; 2], points: Refund }
    struct Step { way: Way, clock: Clock, left: Duration }
    enum Way { Onward, Back, Over }
    enum Clock { Timed, Manual }
    struct Provisional {
        origin: Place,
        points: Option<MovementPoints>,
        facing: (Direction,),
        doors: Vec<OpenedDoor>,
    }
}

/// Each tile keeps a record, since only the game's own types can tell which are referred to.
pub fn migrate(text: &str) -> Result<Save, SaveError> {
    let World { resources, entities } = parse(text, &ron::Options::default())?;
    let mut resources = Values { text, values: resources };
    let revision = resources.take::<Changes>("Changes")?.map(|it| it.rules);
    let endings = resources.take::<(_,)>("Endings")?.unwrap_or_default().0;
    let (resources, game_resources) = resources.split()?;
    let mut save = Save { resources, game_resources, endings, ..Save::default() };
    let mut maps = Vec::new();
    for (id, Entity { components }) in entities {
        let (id, mut values) = (Id(id), Values { text, values: components });
        maps.extend(values.take::<(u32,)>("GivenMap")?.map(|index| (index, id)));
        let storage = values.take("bevy_ecs_tilemap::tiles::storage::TileStorage")?;
        let walk = Some(values.take_walk(revision)?).filter(|it| *it != Walk::default());
        let (builtins, game) = values.split()?;
        if storage.is_some()
            || builtins.iter().any(|it| matches!(it, Builtin::Board | Builtin::LayerOf(_)))
        {
            save.tilemaps.push(tilemap(id, storage));
        }
        save.entities.push(Record { id, external: None, builtins, walk: walk.map(Box::new), game });
    }
    maps.sort_unstable();
    Ok(Save { maps: maps.into_iter().map(|(_, id)| id).collect(), ..save })
}

fn tilemap(id: Id, storage: Option<TileStorage>) -> Tilemap {
    let rows = storage.iter().flat_map(|it| it.tiles.chunks(it.size.x.max(1) as usize));
    let rows = rows.map(|row| ".".repeat(row.len())).collect();
    let storage = storage.map(|it| [it.size.x, it.size.y]);
    Tilemap { id, is_drawn: false, file: None, storage, palette: Vec::new(), rows }
}

/// An entity's components, or the resources.
struct Values<'a> {
    text: &'a str,
    values: Reflected,
}

impl Values<'_> {
    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, SaveError> {
        let path = if name.contains("::") { name.into() } else { format!("{OURS}{name}") };
        let Some(value) = self.values.remove(&path) else { return Ok(None) };
        value
            .into_rust()
            .map(Some)
            .map_err(|error| error_in(self.text, (&path, &value), error.code))
    }

    /// The built-in values, and those that stay as they are for reflection to read.
    fn split(self) -> Result<(Vec<Builtin>, Reflected), SaveError> {
        let (mut builtins, mut rest) = (Vec::new(), Reflected::new());
        for (path, value) in self.values {
            let name = path.strip_prefix(OURS).unwrap_or(&path);
            // A game's own type can have a path with no module.
            let is_in = |list: &[&str]| path.contains("::") && list.contains(&name);
            let variant = name.rsplit("::").next().unwrap_or(name);
            let text = match value.get_ron().trim() {
                _ if is_in(DROPPED) => continue,
                "()" if is_in(SAME_FIELDS) => variant.into(),
                fields if is_in(SAME_FIELDS) => format!("{variant}{fields}"),
                whole if is_in(WRAPPED) => format!("{variant}({whole})"),
                _ => {
                    rest.insert(path, value);
                    continue;
                }
            };
            let builtin = ron::from_str(&text);
            builtins
                .push(builtin.map_err(|error| error_in(self.text, (&path, &value), error.code))?);
        }
        Ok((builtins, rest))
    }

    fn take_walk(&mut self, revision: Option<u64>) -> Result<Walk, SaveError> {
        let (route, step) = (self.take("Route")?, self.take("Step")?);
        let leg = self.take::<Leg>("Leg")?.filter(|leg| !leg.steps.is_empty());
        Ok(Walk {
            order: self.take::<Order>("Order")?.map(|order| order.migrate(route)),
            segment: leg.map(|leg| leg.migrate(step, revision)),
            undo: self.take("Provisional")?.map(|Provisional { origin, points, facing, doors }| {
                data::Provisional { origin, points, facing: facing.0, doors }
            }),
            awaits_turn: self.take::<()>("AwaitingTurn")?.is_some(),
            ..Walk::default()
        })
    }
}

impl Order {
    fn migrate(self, route: Option<Route>) -> data::Order {
        let kind = match (self.routing, route) {
            // The order lists all its tiles, and only the route knows which are left.
            (Routing::Exactly(tiles), Some(Route { start, steps, begun })) if !tiles.is_empty() => {
                let left =
                    std::iter::once(start).chain(steps.into_iter().skip(begun).map(|it| it.to));
                let mut left: Vec<_> =
                    left.map(|it| Goal { board: Some(it.board), tile: it.tile }).collect();
                left.pop();
                OrderKind::Through(left)
            }
            (Routing::Exactly(tiles), _) => OrderKind::Through(tiles),
            (Routing::Via(waypoints), _) => OrderKind::Via(waypoints),
            (Routing::Nearest, _) => OrderKind::Nearest,
            (Routing::Shove, _) => OrderKind::Shove,
            (Routing::Teleport, _) => OrderKind::Teleport,
            (Routing::Swap(partner), _) => OrderKind::Swap(partner),
            (Routing::Gather(group) | Routing::Settle { group }, _) => {
                OrderKind::Group(group.number)
            }
            (Routing::Return((facing,)), _) => OrderKind::Return(facing),
        };
        data::Order {
            goal: self.goal,
            kind,
            is_instant: matches!(self.timing, Timing::Instant),
            commitment: self.commitment,
            sequence: self.sequence.number,
            began_on: self.began_on,
            outcome: self.outcome,
        }
    }
}

impl Leg {
    fn migrate(self, step: Option<Step>, revision: Option<u64>) -> Segment {
        let Bounds { places: [start, _], points } = self.bounds;
        Segment {
            start,
            at: self.at,
            steps: self.steps,
            progress: step.filter(|step| !matches!(step.way, Way::Over)).map(|step| Progress {
                left: step.left,
                is_turned_back: matches!(step.way, Way::Back),
                is_manual: matches!(step.clock, Clock::Manual),
            }),
            refund: points,
            // Once its partner has landed, a unit simply steps onto the tile that it left.
            partner: self.partner.filter(|_| !self.sealed),
            sequence: self.sequence.number,
            is_making_way: self.sequence.is_return,
            is_forced: self.forced,
            is_manual: matches!(self.clock, Clock::Manual),
            is_checked: !self.sealed && self.checked.is_some_and(|it| Some(it.0) == revision),
        }
    }
}
