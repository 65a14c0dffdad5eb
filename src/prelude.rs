//! Everything that a game uses.

#[cfg(feature = "ldtk")]
#[doc(no_inline)]
pub use crate::formats::LdtkBoard;
#[cfg(feature = "tiled")]
#[doc(no_inline)]
pub use crate::formats::TiledBoard;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
#[doc(no_inline)]
pub use crate::formats::UnitPlaced;
#[cfg(feature = "picking")]
#[doc(no_inline)]
pub use crate::interaction::{ClickBindings, ClickPlugin, TilePickingPlugin};
#[cfg(feature = "overlay")]
#[doc(no_inline)]
pub use crate::interaction::{OverlayPlugin, OverlayStyle};
#[cfg(feature = "serialize")]
#[doc(no_inline)]
pub use crate::save::{SaveError, SaveFormat};
#[doc(no_inline)]
pub use crate::{
    Cost, CostError, MovementPlugin, MovementSystems, TacticalMovementPlugins,
    board::{
        Alliances, Blend, Board, BoardError, BoardGeometry, ChargeTileLeft, CornerCutting,
        Crossing, DiagonalCost, Diagonals, Edge, EmptyCells, Fog, Height, InternedName,
        KnownEmptyCells, KnownTo, LayerOf, LayerOffset, Layers, Layout, Lift, Loading,
        MovementClass, Penalty, Place, RevealTile, Road, Side, Sides, TableMemory, Terrain,
        TerrainByTexture, Wrap,
    },
    formats::{
        BoardRules, ClassName, FileError, FileFault, FileLimit, MovementRules, PlacedBy,
        TerrainName, TextMap, TextMapError, TextMapFault,
    },
    interaction::{
        ChooseTile, DangerZone, Deselect, HoveredTile, MoveIntent, PlayerSide, RangePreview,
        RoutePreview, Select, Selectable, Selected, SelectionPlugin, SteeredArrow, ToggleSelection,
    },
    movement::{
        Avoidance, AwaitingTurn, Blocker, CancelMove, CommitMove, DepthSort, FinishStep,
        GlidePlugin, ManualPace, MoveEnded, MoveGroup, MoveKind, MoveOutcome, MoveStarted, MoveTo,
        NoGlide, Order, OrderState, Paused, PlanningBudget, Refill, RefillSide, Speed, Step,
        StepStarted, StepTurnedBack, SwapPlaces, TileEntered, TileOffset, UndoError, UndoMove,
        UndoRefused,
    },
    pathfinder::{
        Area, Field, Goal, MoveRange, Pathfinder, Route, RouteError, RouteStep, Search,
        SearchDiagnosticsPlugin, Snapshot, SnapshotError, UnitRule,
    },
    rules::{ProposedStep, StepRule, StepRulePlugin, Toll},
    unit::{
        Adjacency, Ambush, Climbing, Facing, Footprint, FootprintCost, Hidden, MakesWay,
        MovementPoints, OnTile, OneTurnOrders, PassesAllies, Provisional, Skirmisher, Spending,
        UnitLayer, UnitOf, Units, Weapon, ZoneOfControl, ZoneRule,
    },
};
