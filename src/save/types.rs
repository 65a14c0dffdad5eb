//! What a save holds. These types' names and fields are a stored format.

use bevy::{
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    board::Changes,
    board::{
        Alliances, Blend, Board, ChargeTileLeft, Crossing, Diagonals, Edge, EmptyCells, Fog,
        Height, KnownEmptyCells, KnownTo, LayerOf, LayerOffset, Layers, Lift, MovementClass,
        Penalty, Road, Side, Terrain, TerrainByTexture, Wrap,
    },
    formats::OwnCost,
    formats::Placed,
    formats::{ClassName, PlacedBy, TerrainName},
    groups::Groups,
    interaction::{PlayerSide, Selectable, Selected, SteeredArrow},
    movement::{
        Avoidance, AwaitingTurn, DepthSort, ManualPace, NoGlide, Order, Paused, PlanningBudget,
        Speed, Step, TileOffset,
    },
    orders::Endings,
    orders::OrdersGiven,
    pathfinder::Route,
    planning::Progress,
    stepping::Segment,
    stepping::WalkingClock,
    unit::Fallback,
    unit::{
        Ambush, Climbing, Facing, Footprint, Hidden, MakesWay, MovementPoints, OnTile,
        OneTurnOrders, PassesAllies, Provisional, Skirmisher, UnitLayer, UnitOf, Weapon,
        ZoneOfControl,
    },
};

pub fn plugin(app: &mut App) {
    let mut registry = app.world().resource::<AppTypeRegistry>().write();
    [SHAPE, STATE].concat().iter().for_each(|saved| (saved.register)(&mut registry));
}

#[derive(Clone, Copy)]
pub struct SavedType {
    #[cfg(feature = "serialize")]
    pub id: std::any::TypeId,
    pub register: fn(&mut TypeRegistry),
}

impl SavedType {
    pub const fn of<T: GetTypeRegistration>() -> Self {
        Self {
            #[cfg(feature = "serialize")]
            id: std::any::TypeId::of::<T>(),
            register: TypeRegistry::register::<T>,
        }
    }
}

macro_rules! saved_types {
    ($($name:ty),* $(,)?) => { &[$(SavedType::of::<$name>()),*] };
}

/// What an entity is spawned or dressed with. One that stays through a load keeps its own.
#[rustfmt::skip]
pub const SHAPE: &[SavedType] = saved_types![
    Name, Transform, TilePos, TilemapId, TileStorage, TilemapGridSize, TilemapTileSize, TilemapAnchor,
    TilemapType, TilemapSize, LayerOf, Layers, Board, ChildOf, TileFlip, TileColor, TileVisible,
    TileOffset, NoGlide,
];

/// In the order of loading, in which a name comes before what it stands for, so that what was saved
/// has the last word.
#[rustfmt::skip]
pub const STATE: &[SavedType] = saved_types![
    // Layers and tiles.
    LayerOffset,
    OwnCost, TerrainName, TileTextureIndex, Terrain, Road, Penalty, Height, KnownTo, Blend,
    // Boards, and what lies between tiles.
    Diagonals, Wrap, EmptyCells, TerrainByTexture, ChargeTileLeft, Fog, Lift, DepthSort, Avoidance, PlanningBudget, Placed,
    KnownEmptyCells, Edge, Crossing,
    // Units.
    OnTile, ClassName, UnitOf, MovementClass, Facing, Side, Footprint, UnitLayer, Climbing,
    MovementPoints, OneTurnOrders, PassesAllies, MakesWay, ZoneOfControl, Skirmisher, Hidden, Ambush,
    Weapon, Speed, ManualPace, Paused, PlacedBy, Selectable, Selected, SteeredArrow,
    // Their walks.
    Order, Route, Segment, Step, Progress, AwaitingTurn, Provisional, Fallback,
    // Resources.
    Alliances, PlayerSide, OrdersGiven, WalkingClock, Groups, Endings, Changes,
];
