//! Whose turn it is, and taking a move back.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::troops::{BLUE, RED};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Turn {
    #[default]
    Player,
    Enemy,
}

pub fn plugin(app: &mut App) {
    app.init_state::<Turn>()
        .configure_sets(PreUpdate, MovementSystems::Input.run_if(in_state(Turn::Player)))
        .add_systems(OnEnter(Turn::Player), |mut commands: Commands| {
            info!("the player's turn begins");
            commands.trigger(RefillSide(BLUE));
        })
        .add_systems(
            OnEnter(Turn::Enemy),
            (commit_moves, |mut commands: Commands| commands.trigger(RefillSide(RED))),
        )
        .add_observer(keep_last_move_open);
}

/// The latest unit's moves can be undone, and moving another makes them final.
fn keep_last_move_open(
    mut intent: On<MoveIntent>,
    open: Query<Entity, With<Provisional>>,
    mut commands: Commands,
) {
    intent.order = intent.order.clone().provisional();
    for entity in open.iter().filter(|&unit| unit != intent.entity) {
        commands.trigger(CommitMove { entity });
    }
}

fn commit_moves(open: Query<Entity, With<Provisional>>, mut commands: Commands) {
    commands.trigger(Deselect);
    open.iter().for_each(|entity| commands.trigger(CommitMove { entity }));
}

pub fn undo(
    _: On<PointerClick>,
    open: Query<(Entity, &Name), With<Provisional>>,
    mut commands: Commands,
) {
    for (entity, name) in &open {
        info!("{name} takes its move back");
        commands.trigger(UndoMove { entity });
    }
}

pub fn end_turn(_: On<PointerClick>, mut turn: ResMut<NextState<Turn>>) {
    NextState::set_if_different(&mut turn, Turn::Enemy);
}
