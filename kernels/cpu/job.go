package cpu

// #include "cpu.h"
import "C"

import "unsafe"

// A Task is a run of blocks, and the earlier tasks that write where it does.
type Task struct {
	First, End   int
	Predecessors []int32
}

// A Job is a finished program with the means to run it. One thread uses it at a time.
type Job struct {
	job     *C.Job
	vectors []C.Vector
}

// Job finishes the program. Each of the threads gets an equal share of scratch, which is aligned to a cache line.
func (p *Program) Job(tasks []Task, numThreads, numVectors int, scratch []float64) Job {
	p.program.steps, p.program.num_steps = pin(p, p.steps), C.int64_t(len(p.steps))
	list := make([]C.Task, len(tasks))
	for i, t := range tasks {
		list[i] = C.Task{
			first_block: C.int64_t(t.First), end_block: C.int64_t(t.End),
			predecessors: pinIndices(p, t.Predecessors), num_predecessors: C.int32_t(len(t.Predecessors)),
		}
	}
	vectors := make([]C.Vector, numVectors)
	return Job{vectors: vectors, job: pinOne(p, C.Job{
		program: p.program, vectors: pin(p, vectors), tasks: pin(p, list), num_tasks: C.int32_t(len(list)),
		num_threads:   C.int32_t(numThreads),
		scratch:       (*C.char)(unsafe.Pointer(pin(p, scratch))),
		scratch_bytes: C.int64_t(8 * len(scratch) / numThreads),
	})}
}

// Bind sets one of the L-vectors for the next run.
func (j *Job) Bind(vector int, data unsafe.Pointer, overwrite bool) {
	j.vectors[vector] = C.Vector{data: (*C.double)(data), overwrite: C.bool(overwrite)}
}

// Address is that of the Job in cpu.h.
func (j *Job) Address() unsafe.Pointer { return unsafe.Pointer(j.job) }

// IsThreaded reports whether the job has scratch memory for several threads.
func (j *Job) IsThreaded() bool { return j.job.num_threads > 1 }

// RunAlone runs the tasks in order. It returns zero, or the code of a QFunction that failed.
func (j *Job) RunAlone(context unsafe.Pointer) int { return int(C.cpu_run_alone(j.job, context)) }

// RunBlocks is RunAlone on some of the blocks.
func (j *Job) RunBlocks(first, end int, context unsafe.Pointer) int {
	return int(C.cpu_run_blocks(j.job, C.int64_t(first), C.int64_t(end), context))
}
