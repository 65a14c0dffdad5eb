//! Format 2. These types are the stored format, so they name no type of Bevy's or of the live game.
//!
//! Players have saves in it. Add a variant, or a field with a default, and change nothing else.

use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
    time::Duration,
};

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 2;

/// Values that are saved by reflection, by type path. They stay as text until their types are known.
pub type Reflected = BTreeMap<String, Box<RawValue>>;

/// A unit's points before it paid for some steps, and after.
pub type Refund = [Option<MovementPoints>; 2];

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}

stored! {
    #[derive(Default)]
    pub struct Save {
        /// The boards that were given as maps, in order.
        pub maps: Vec<Id>,
        pub tilemaps: Vec<Tilemap>,
        /// In the order of loading.
        pub entities: Vec<Record>,
        pub resources: Vec<Builtin>,
        pub game_resources: Reflected,
        /// Orders that have ended, and have yet to be reported.
        pub endings: Vec<MoveEnded>,
        pub simulation: Option<Simulation>,
    }

    /// A board or a layer, with its ordinary tiles. Any other tile has a [`Record`].
    pub struct Tilemap {
        pub id: Id,
        /// It has a texture, which a load cannot give it.
        pub is_drawn: bool,
        pub file: Option<MapFile>,
        /// The size of its `TileStorage`. The rows have at least as many cells.
        pub storage: Option<[u32; 2]>,
        pub palette: Vec<Vec<Builtin>>,
        /// From the bottom up, each cell's index in the palette.
        pub rows: Vec<String>,
    }

    /// The editor's file that a board was made from, and the iids of its spawned levels, sorted.
    pub struct MapFile { pub path: String, pub levels: Vec<String> }

    pub struct Record {
        pub id: Id,
        /// The entity is only referred to, and this is its id in the app that saved.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub external: Option<u64>,
        pub builtins: Vec<Builtin>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub walk: Option<Box<Walk>>,
        #[serde(default, skip_serializing_if = "Reflected::is_empty")]
        pub game: Reflected,
    }

    /// What is needed only to go on step for step. It is read only by the version that wrote it.
    pub struct Simulation {
        pub version: u32,
        pub resources: Reflected,
        pub components: BTreeMap<Id, Reflected>,
    }

    /// A component or resource that every save keeps.
    pub enum Builtin {
        Name(String),
        Transform { translation: [Float; 3], rotation: [Float; 4], scale: [Float; 3] },
        ChildOf(Id),
        Disabled,

        Board, TilemapSize { x: u32, y: u32 }, TilemapType(TilemapType),
        TilemapGridSize { x: Float, y: Float }, TilemapTileSize { x: Float, y: Float },
        TilemapAnchor(TilemapAnchor),
        LayerOf(Id), Layers(Vec<Id>), LayerOffset([i32; 2]), Blend(Blend),
        Diagonals { cost: DiagonalCost, corners: CornerCutting }, Wrap(Wrap), ChargeTileLeft,
        EmptyCells(Terrain), TerrainByTexture(BTreeMap<u32, Terrain>),
        Fog(Terrain), KnownEmptyCells(Vec<(Side, Vec<Vec<u64>>)>),
        Lift(Float), DepthSort { z: Float, slope: Float }, Placed(Vec<String>),
        Avoidance { dense_crowd: u32, patience: Duration }, PlanningBudget(u32),

        TilePos { x: u32, y: u32 }, TilemapId(Id), TileTextureIndex(u32),
        TileFlip { x: bool, y: bool, d: bool }, TileColor(Color), TileVisible(bool),
        Terrain(Terrain), TerrainName(String), OwnCost(Terrain),
        Road(Cost), Penalty(Cost), Height(i8), KnownTo(Sides),

        Edge { from: Place, to: Place }, Crossing(Crossing),

        UnitOf(Id), OnTile(TilePos), Facing(Direction), Side(u8), UnitLayer(u8),
        ClassName(String), MovementClass(MovementClass), MovementPoints(MovementPoints),
        Footprint { width: u8, height: u8, cost: FootprintCost },
        Climbing { up: u8, down: u8, cost_per_level: Cost },
        ZoneOfControl { rule: ZoneRule, shape: Adjacency }, Skirmisher,
        Hidden { seen_by: Sides }, Ambush(Adjacency), Weapon { min: u8, max: u8 },
        OneTurnOrders, PassesAllies, MakesWay, Speed(Float), ManualPace, Paused, PlacedBy(String),
        TileOffset([Float; 2]), NoGlide, Selectable, Selected, SteeredArrow,

        Alliances(Vec<Sides>), PlayerSide(Side),
    }

    /// What a unit has been told to do, and what it has paid for. That is enough to plan again.
    #[derive(Default)]
    #[serde(default)]
    pub struct Walk {
        pub order: Option<Order>,
        /// The order that waits for the unit to finish making way.
        pub next: Option<Order>,
        pub segment: Option<Segment>,
        pub undo: Option<Provisional>,
        pub fallback: Option<Fallback>,
        pub awaits_turn: bool,
    }

    pub struct Order {
        pub goal: Goal,
        pub kind: OrderKind,
        pub is_instant: bool,
        /// Until the unit sets off.
        pub commitment: Option<Commitment>,
        /// Of two orders that want one tile, the lower goes first.
        pub sequence: u64,
        /// The board where the move started, once it has. A goal that names no board is on it.
        pub began_on: Option<Id>,
        /// How it will end, as soon as the unit is at rest.
        pub outcome: Option<MoveOutcome>,
    }

    pub enum OrderKind {
        /// With the waypoints that are left.
        Via(Vec<Goal>),
        /// With the tiles that are left before the goal.
        Through(Vec<Goal>),
        Nearest, Shove, Teleport, Swap(Id),
        /// With a number that the group's orders share.
        Group(u64),
        /// The unit has made way, and goes back to face this way.
        Return(Direction),
    }

    /// The steps from one tile where a unit can stop to the next. They are paid for.
    pub struct Segment {
        pub start: Place,
        /// Where the unit is, and the steps that are left from there.
        pub at: Place,
        pub steps: Vec<SegmentStep>,
        /// Once the first of them has begun.
        pub progress: Option<Progress>,
        pub refund: Refund,
        /// The other unit of a swap, if it has yet to land.
        pub partner: Option<Id>,
        /// That of the order that began it.
        pub sequence: u64,
        pub is_making_way: bool,
        pub is_forced: bool,
        pub is_manual: bool,
        /// No rule has changed since the steps were found to be open.
        pub is_checked: bool,
    }

    pub struct SegmentStep {
        pub to: Place,
        pub cost: Cost,
        pub duration: Duration,
        pub direction: Option<Direction>,
        /// The two tiles are drawn side by side.
        pub slides: bool,
        /// It goes through a portal, or is a teleport.
        #[serde(default)]
        pub jumps: bool,
        pub doors: Vec<Id>,
    }

    pub struct Progress { pub left: Duration, pub is_turned_back: bool, pub is_manual: bool }
    pub struct Provisional {
        pub origin: Place,
        pub points: Option<MovementPoints>,
        pub facing: Direction,
        pub doors: Vec<OpenedDoor>,
    }
    pub struct OpenedDoor { pub door: Id, pub was: Crossing }
    /// Where a unit that may not rest on its tile goes back to.
    pub enum Fallback { Home(Place), LastStop(Place, Refund) }
    pub enum Commitment { Final, Provisional }

    pub struct MoveEnded { pub entity: Id, pub goal: Goal, pub outcome: MoveOutcome }
    pub enum MoveOutcome {
        Arrived, StoppedShort, Cancelled, Replaced, Displaced, Despawned, Blocked(Blocker),
        NoRoute(RouteError), Ambushed(Id), Undone, SwapFailed, InvalidSpeed,
    }
    pub enum Blocker { Unit(Id), Terrain(Place) }
    pub enum RouteError {
        NotAUnit, NoBoard, Board(BoardError), StartOffMap(TilePos), GoalOffMap(TilePos),
        GoalImpassable, Blocked(Id), CutOff, LimitReached, OverBudget, NotANeighbor(Place),
        StepForbidden(Place), BadFootprint, TooManyPoints, UnknownClass(String),
    }
    pub enum BoardError {
        NotABoard, Loading, NoSize, Empty, TooLarge([u32; 2]), CannotWrap, TooManyLinked,
    }

    /// An entity's number in one save. A number with no record stands for a despawned entity.
    #[derive(Copy, PartialOrd, Ord)]
    #[serde(transparent)]
    pub struct Id(pub u64);
    /// In 4080ths.
    pub struct Cost(pub u64);
    pub struct Side(pub u8);
    pub struct Sides(pub [u64; 4]);
    pub struct Direction(pub [Float; 2]);
    pub struct TilePos { pub x: u32, pub y: u32 }
    pub struct Place { pub board: Id, pub tile: TilePos }
    pub struct Goal { pub board: Option<Id>, pub tile: TilePos }
    pub struct Terrain { pub cost: Option<Cost>, pub kind: Option<String> }
    pub struct MovementClass {
        pub costs: BTreeMap<String, Option<u64>>,
        pub bans_unlisted: bool,
        pub ignores_roads: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unknown_name: Option<String>,
    }
    pub struct MovementPoints {
        pub full: Cost,
        pub left: Cost,
        pub turn_ended: bool,
        pub spending: Spending,
    }
    pub enum Spending { Strict, Overdraw, OneStep }
    pub enum Crossing {
        Wall, Ledge, OpenDoor, ClosedDoor(Cost), LockedDoor, Portal(Cost), OneWayPortal(Cost),
    }
    pub enum Blend { Top, Worse, Better, Sum }
    pub enum DiagonalCost { One, Sqrt2, OneAndAHalf }
    pub enum CornerCutting { Never, OneSide, Always }
    pub enum Wrap { X, Y, Both }
    pub enum FootprintCost { Mean, Worst }
    pub enum ZoneRule { StopOnEntry, SlidingEndsTurn, NoSliding }
    pub enum Adjacency { Around, Edges }
    pub enum Color { Srgba([Float; 4]), LinearRgba([Float; 4]) }
    pub enum TilemapType { Square, Hexagon(HexCoordSystem), Isometric(IsoCoordSystem) }
    pub enum HexCoordSystem { RowEven, RowOdd, ColumnEven, ColumnOdd, Row, Column }
    pub enum IsoCoordSystem { Diamond, Staggered }
    pub enum TilemapAnchor {
        None, Center, BottomLeft, BottomCenter, BottomRight, CenterLeft, CenterRight, TopLeft,
        TopCenter, TopRight, Custom([Float; 2]),
    }
}

/// It is compared by its bits, so that a palette can be a hash map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Float(pub f32);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}
