//! Keeps the loader from spawning a level that it cannot, and mends where it puts the others' layers.

use bevy::prelude::*;
use bevy_ecs_ldtk::{ldtk::Type, prelude::*};

use super::{LdtkBoard, Levels, checks::LevelChecks};

/// The loader fills each level that has `Respawn`. Without it, a level stays empty.
pub fn hold_back_levels(
    due: Query<(Entity, &LevelIid, &ChildOf), With<Respawn>>,
    boards: Query<(Entity, &LdtkProjectHandle, &LevelSet), With<LdtkBoard>>,
    (projects, levels): (Res<Assets<LdtkProject>>, Levels),
    mut commands: Commands,
) {
    for (board, file, selected) in &boards {
        let due: Vec<_> = due.iter().filter(|(.., parent)| parent.0 == board).collect();
        let Some(project) = projects.get(file).filter(|_| !due.is_empty()) else { continue };
        let loader = levels.settings();
        let mut checks = LevelChecks::new(project, &loader);
        for level in levels.of(project) {
            let iid = LevelIid::new(&level.iid);
            let entity = due.iter().find(|(_, its, _)| **its == iid).map(|&(entity, ..)| entity);
            if (entity.is_some() || selected.iids.contains(&iid))
                && checks.admit(level).is_err()
                && let Some(entity) = entity
            {
                commands.entity(entity).try_remove::<Respawn>();
            }
        }
    }
}

/// On a layer that lies where it should.
#[derive(Component, Clone)]
pub struct Aligned;

pub fn align_layers(
    mut layers: Query<(Entity, &LayerMetadata, &ChildOf, &mut Transform), Without<Aligned>>,
    mut levels: Query<(&LevelIid, &ChildOf, &mut Transform), Without<LayerMetadata>>,
    boards: Query<&LdtkProjectHandle, With<LdtkBoard>>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) {
    for (entity, layer, parent, mut transform) in &mut layers {
        if let Ok((iid, board, mut level_transform)) = levels.get_mut(parent.0)
            && let Some(project) = boards.get(board.0).ok().and_then(|file| projects.get(file))
            && let Some(level) = project.get_raw_level_by_iid(iid.get())
        {
            // LDtk hangs a layer from the top of its level, and the loader stands it on the bottom.
            if layer.layer_instance_type != Type::Entities {
                let height = layer.c_hei as f32 * layer.grid_size as f32;
                transform.translation.y += level.px_hei as f32 - height;
            }
            // No layer may hide the overlay or the units, which are just above z 0.
            let z = &mut level_transform.translation.z;
            *z = z.min(-transform.translation.z);
            commands.entity(entity).try_insert(Aligned);
        }
    }
}
