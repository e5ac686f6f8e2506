// Runs the shards of one run as tasks of Slurm job arrays, through sbatch, squeue and scancel.
#pragma once

#include "base/diag.h"
#include "base/words.h"

typedef struct SlurmJobs {
    int shard_count;
    int retries;              // how often one shard may be submitted again
    int at_once;              // 0: no limit
    double poll;              // the longest wait between two calls of squeue
    bool resume, quiet;       // resume from the journals on the first try too; show no progress
    const char *resume_since; // with `resume`, or NULL
    const char *folder;       // absolute, empty, and seen by every node
    Words sbatch;             // options for sbatch
    Words options, paths;     // gpulit's arguments in each shard

    // The results.
    Words results; // the -o files of the shards that finished
    int lost;      // how many tasks ended without finishing their shard
} SlurmJobs;

// Returns once no task is left in the queue, cancelling them after an interrupt or an error. False
// if Slurm refuses the job, or the shards refuse their options.
bool slurm_jobs_run(Arena *arena, SlurmJobs *jobs, Diag *diag);
