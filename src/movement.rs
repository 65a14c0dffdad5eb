//! Orders, and the walk that carries them out.
//!
//! A game triggers [`MoveTo`], which puts an [`Order`] on the unit. On the next tick
//! [`MovementSystems::Plan`] gives it a [`Route`], and [`MovementSystems::Step`] takes the steps
//! one by one. The unit hears of each stage:
//!
//! ```text
//! MoveStarted, then StepStarted and TileEntered for each step, then MoveEnded
//! ```
//!
//! An order that finds no route has only its [`MoveEnded`]. What an observer does counts at once: a
//! [`CancelMove`] from [`TileEntered`] stops the unit there, or on the next tile where it can stop,
//! even in an instant move.

#[cfg(doc)]
use crate::prelude::*;

pub use crate::{
    avoidance::Avoidance,
    groups::MoveGroup,
    model::Speed,
    orders::{
        AwaitingTurn, Blocker, CancelMove, MoveEnded, MoveKind, MoveOutcome, MoveStarted, MoveTo,
        Order, OrderState, Paused, StepStarted, StepTurnedBack, TileEntered,
    },
    planning::PlanningBudget,
    presentation::{DepthSort, GlidePlugin, NoGlide, TileOffset},
    stepping::{
        CommitMove, FinishStep, ManualPace, Refill, RefillSide, Step, SwapPlaces, UndoError,
        UndoMove, UndoRefused,
    },
};
