//! Keeps a board [`Loading`] until each of its files has arrived or failed.

use std::{marker::PhantomData, sync::Arc};

use bevy::{
    asset::{AssetLoadError, AsyncReadExt, RecursiveDependencyLoadState, io::Reader},
    ecs::{
        entity_disabling::Disabled, lifecycle::HookContext, system::SystemParam,
        world::DeferredWorld,
    },
    prelude::*,
};

use super::{FileError, FileFault, FileLimit};
use crate::board::Loading;

/// On a board that waits for the file that its `C` stands for.
#[derive(Component)]
#[component(on_add = begin_wait, on_remove = end_wait)]
#[require(Loading, Waits)]
pub struct Awaiting<C: Component>(PhantomData<C>);

impl<C: Component> Default for Awaiting<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// An observer: there is nothing to wait for once `C` has gone.
pub fn stop_waiting<C: Component>(remove: On<Remove<C>>, mut commands: Commands) {
    commands.entity(remove.entity).try_remove::<Awaiting<C>>();
}

/// How many files a board waits for.
#[derive(Component, Default)]
struct Waits(u8);

fn begin_wait(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut waits) = world.get_mut::<Waits>(context.entity) {
        waits.0 += 1;
    }
}

fn end_wait(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).queue_silenced(|mut board: EntityWorldMut| {
        let Some(mut waits) = board.get_mut::<Waits>() else { return };
        waits.0 = waits.0.saturating_sub(1);
        if waits.0 == 0 {
            board.remove::<Loading>();
        }
    });
}

/// The failure that was reported, until the file is mended.
#[derive(Component)]
struct Reported<C: Component>(Arc<AssetLoadError>, PhantomData<C>);

pub enum Progress<'a, A> {
    Pending,
    Failed,
    Ready(&'a A),
}

/// Follows the assets `A` of the boards with a `C`.
#[derive(SystemParam)]
pub struct Files<'w, 's, C: Component, A: Asset> {
    server: Option<Res<'w, AssetServer>>,
    assets: Option<Res<'w, Assets<A>>>,
    boards: Query<'w, 's, (Has<Awaiting<C>>, Option<&'static Reported<C>>), Allow<Disabled>>,
}

impl<C: Component, A: Asset> Files<'_, '_, C, A> {
    /// Reports a failure once, and ends the board's wait with it.
    pub fn check(
        &self,
        board: Entity,
        file: &Handle<A>,
        commands: &mut Commands,
    ) -> Progress<'_, A> {
        let (waits, reported) = self.boards.get(board).unwrap_or_default();
        let server = self.server.as_ref();
        let state = server.and_then(|server| server.get_recursive_dependency_load_state(file));
        let fault = match (state, self.assets.as_ref().and_then(|assets| assets.get(file))) {
            (Some(RecursiveDependencyLoadState::Failed(error)), _) => {
                let earlier = reported.filter(|_| !waits).map(|reported| &reported.0);
                if earlier.is_some_and(|earlier| Arc::ptr_eq(earlier, &error)) {
                    return Progress::Failed;
                }
                commands.entity(board).try_insert(Reported::<C>(error.clone(), PhantomData));
                // Bevy tries a broken hot reload twice.
                let fault = fault_in(&error);
                if earlier.is_some_and(|earlier| fault_in(earlier) == fault) {
                    return Progress::Failed;
                }
                fault
            }
            (Some(state), _) if !state.is_loaded() => return Progress::Pending,
            (_, Some(asset)) => {
                if reported.is_some() {
                    commands.entity(board).try_remove::<Reported<C>>();
                }
                return Progress::Ready(asset);
            }
            (_, None) if waits => FileFault::Unreadable("there is no such asset".into()),
            (_, None) => return Progress::Failed,
        };
        FileError::report(commands, board, &name_of(file), fault);
        commands.entity(board).try_remove::<Awaiting<C>>();
        Progress::Failed
    }
}

/// All of a file, unless it is too long.
pub async fn read_file(reader: &mut dyn Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(FileLimit::Bytes.max() + 1).read_to_end(&mut bytes).await?;
    FileLimit::Bytes.check(bytes.len())?;
    Ok(bytes)
}

/// What to call a file in a message.
pub fn name_of<A: Asset>(file: &Handle<A>) -> String {
    file.path().map_or_else(|| A::short_type_path().into(), ToString::to_string)
}

fn fault_in(error: &AssetLoadError) -> FileFault {
    let reason = match error {
        AssetLoadError::AssetLoaderError(error) => {
            match error.error().downcast_ref::<FileFault>() {
                Some(fault) => return fault.clone(),
                None => format!("{} in {}", first_line(error.error()), error.path()),
            }
        }
        AssetLoadError::AssetLoaderPanic { .. } => "its loader panicked".into(),
        _ => error.to_string(),
    };
    FileFault::Unreadable(reason)
}

/// The others are a backtrace.
fn first_line(error: &BevyError) -> String {
    error.to_string().lines().take(1).collect()
}
