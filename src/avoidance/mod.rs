//! Avoidance: walkers see each other coming, step aside and ask others to, by PIBT.
//!
//! It only chooses steps. Each is then checked, paid for and taken like any other.

mod meet;
mod settings;
mod steer;
mod traffic;

use bevy::prelude::*;

use self::{meet::Avoid, traffic::Traffic};
use crate::{model::MakesWay, stepping::Tick, unit::copy_rule};

pub use settings::Avoidance;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Traffic>().world_mut().resource_mut::<Tick>().hooks.push(&Avoid);
    // Without this plugin nobody makes way, and so no route may count on it.
    copy_rule::<MakesWay>(app);
}
