#!/bin/sh
# One task of a Capacity Lab study. When Slurm warns that its time is nearly up, it stops at a checkpoint and joins
# the queue again. A bare job ID could name the whole array, so the task is named in full.
@COMMAND@ "$SLURM_ARRAY_TASK_ID" @PARTS@ &
training=$!
trap 'kill -TERM $training; wait $training; exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"' USR1
wait $training
