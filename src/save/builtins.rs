//! The components and resources that every save keeps.
//!
//! To save another, add it to the table here, and add a variant of the same name to [`Builtin`].

use std::any::TypeId;

use bevy::{
    ecs::{entity::EntityMapper, entity_disabling::Disabled},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    convert::Convert,
    data::Builtin,
    registry::{Role, SavedType},
};
use crate::{board::*, formats::*, interaction::*, movement::*, unit::*};

/// A type's variant holds the whole value, `(self)`, its only field, `(0)`, or its `{ fields }`.
macro_rules! builtins {
    ($($role:ident: [$($name:ident $fields:tt),* $(,)?])*) => {
        pub const BUILTINS: &[SavedType] = &[$($(SavedType {
            read: Some(|entity, _ids| {
                entity.get::<$name>().map(|_it| builtins!(@stored $name $fields _it _ids))
            }),
            ..SavedType::of::<$name>(Role::$role)
        },)*)*];

        impl Builtin {
            pub fn live_type(&self) -> TypeId {
                match self { $($(Self::$name { .. } => TypeId::of::<$name>(),)*)* }
            }

            pub fn to_live(&self, ids: &mut dyn EntityMapper) -> Box<dyn Reflect> {
                match self { $($(builtins!(@pattern $name $fields it) => {
                    Box::<$name>::new(builtins!(@live $name $fields it ids))
                })*)* }
            }

            pub fn insert(&self, entity: &mut EntityWorldMut, ids: &mut dyn EntityMapper) {
                match self { $($(builtins!(@pattern $name $fields it) => {
                    entity.insert::<$name>(builtins!(@live $name $fields it ids));
                })*)* }
            }
        }
    };
    (@stored $name:ident (0) $it:ident $ids:ident) => { Builtin::$name($it.0.convert($ids)) };
    (@stored $name:ident (self) $it:ident $ids:ident) => { Builtin::$name($it.convert($ids)) };
    (@stored $name:ident { $($field:ident),* } $it:ident $ids:ident) => {
        Builtin::$name { $($field: $it.$field.convert($ids)),* }
    };
    (@pattern $name:ident ($_:tt) $it:ident) => { Builtin::$name($it) };
    (@pattern $name:ident { $($field:ident),* } $it:ident) => { Builtin::$name { $($field),* } };
    (@live $name:ident (0) $it:ident $ids:ident) => { $name($it.convert($ids)) };
    (@live $name:ident (self) $it:ident $ids:ident) => { $it.convert($ids) };
    (@live $name:ident { $($field:ident),* } $it:ident $ids:ident) => {
        $name { $($field: $field.convert($ids)),* }
    };
}

// In the order of loading. A name comes before what it stands for, so that the saved value wins.
builtins! {
    Shape: [
        Name(self), Transform { translation, rotation, scale }, TilePos { x, y }, TilemapId(0),
        TilemapGridSize { x, y }, TilemapTileSize { x, y }, TilemapAnchor(self), TilemapType(self),
        TilemapSize { x, y }, LayerOf(0), Layers(self), Board {}, ChildOf(0),
        TileFlip { x, y, d }, TileColor(0), TileVisible(0), TileOffset(0), NoGlide {},
    ]
    State: [
        // Layers and tiles.
        LayerOffset(0), OwnCost(0), TerrainName(0), TileTextureIndex(0), Terrain(self), Road(0),
        Penalty(0), Height(0), KnownTo(0), Blend(self),
        // Board settings.
        Diagonals { cost, corners }, Wrap(self), EmptyCells(0), TerrainByTexture(0),
        ChargeTileLeft {}, Fog(0), Lift(0), DepthSort { z, slope }, Placed(0), KnownEmptyCells(0),
        Avoidance { dense_crowd, patience }, PlanningBudget(0),
        // Edges.
        Edge { from, to }, Crossing(self),
        // Units.
        OnTile(0), ClassName(0), UnitOf(0), MovementClass(self), Facing(0), Side(0),
        Footprint { width, height, cost }, UnitLayer(0), Climbing { up, down, cost_per_level },
        MovementPoints(self), OneTurnOrders {}, PassesAllies {}, MakesWay {},
        ZoneOfControl { rule, shape }, Skirmisher {}, Hidden { seen_by }, Ambush(0),
        Weapon { min, max }, Speed(0), ManualPace {}, Paused {}, PlacedBy(0), Selectable {},
        Selected {}, SteeredArrow {}, Disabled {},
        // Resources.
        Alliances(0), PlayerSide(0),
    ]
}

macro_rules! type_ids {
    ($($name:ty),*) => { &[$(TypeId::of::<$name>()),*] };
}

/// What a palette can hold.
pub const IN_PALETTE: &[TypeId] = type_ids! {
    ChildOf, TileFlip, TileColor, TileVisible, OwnCost, TerrainName, TileTextureIndex, Terrain, Road,
    Penalty, Height, KnownTo, Blend
};
