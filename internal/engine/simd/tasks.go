package simd

import (
	"slices"

	"ceedgo/internal/memory"
	"ceedgo/kernels/cpu"
)

// leastValues is the least work that repays waking a thread, in values at the points. It takes some 0.2 ms.
const leastValues = 320 << 10

// A task starts cold, which costs a hundredth of one this large. But fewer than minTasks would wait for each other.
const taskValues, minTasks = 240 << 10, 8

// tasksPerThread is enough that no thread idles long at the end.
const tasksPerThread = 8

// split cuts the blocks into tasks for the threads.
//
// Tasks that add to the same line of an output run in a fixed order, so the sums repeat bit for bit, with no atomic
// additions and no copies of the output. Listing the tasks colour by colour keeps such pairs far apart.
func (o *operator) split() ([]cpu.Task, error) {
	whole, values := []cpu.Task{{End: o.numBlocks}}, 0
	for _, f := range slices.Concat(o.plan.Inputs, o.plan.Outputs) {
		values += o.plan.NumElem * o.plan.NumPoints * f.Size
	}
	n := min(max(values/taskValues, minTasks), o.numBlocks, tasksPerThread*min(o.engine.threads, o.numBlocks))
	if o.engine.threads == 1 || values < leastValues {
		return whole, nil
	}
	runs := make([]cpu.Task, n)
	for i := range runs {
		runs[i].First, runs[i].End = i*o.numBlocks/n, (i+1)*o.numBlocks/n
	}
	conflicts, err := o.conflicts(runs)
	if err != nil {
		return nil, err
	}

	sequence, place := byColour(conflicts), make([]int32, n)
	for i, run := range sequence {
		place[run] = int32(i)
	}
	tasks, depth := make([]cpu.Task, n), make([]int, n)
	for i, run := range sequence {
		tasks[i], depth[i] = runs[run], 1
		for other, conflict := range conflicts[run] {
			if conflict && place[other] < int32(i) {
				tasks[i].Predecessors = append(tasks[i].Predecessors, place[other])
				depth[i] = max(depth[i], depth[place[other]]+1)
			}
		}
	}
	// Threads that mostly wait for each other are slower than one.
	if 3*slices.Max(depth) > 2*n {
		return whole, nil
	}
	return tasks, nil
}

// conflicts finds the pairs of runs that write to the same line.
func (o *operator) conflicts(runs []cpu.Task) ([][]bool, error) {
	conflicts := make([][]bool, len(runs))
	for i := range conflicts {
		conflicts[i] = make([]bool, len(runs))
	}
	for vector := range o.numOutputs {
		if o.exclusive[vector] > 0 {
			continue
		}
		if err := o.addConflicts(conflicts, runs, vector); err != nil {
			return nil, err
		}
	}
	return conflicts, nil
}

func (o *operator) addConflicts(conflicts [][]bool, runs []cpu.Task, vector int) (err error) {
	restrictions, length := restrictionsOn(o.plan.Outputs, vector)
	s := survey{operator: o, restrictions: restrictions}
	if s.lastVisit, err = memory.Alloc[int32](ceilDiv(length, cpu.LineValues)); err != nil {
		return err
	}
	defer memory.Free(s.lastVisit)

	// A line's writers so far are a path to the root of a tree. Lines with the same writers share it.
	type writers struct{ run, earlier int32 }
	tree := []writers{{}}
	writersOf, err := memory.Alloc[int32](len(s.lastVisit))
	if err != nil {
		return err
	}
	defer memory.Free(writersOf)
	for i, run := range runs {
		extended := map[int32]int32{}
		s.visit(run.First, run.End, func(line int, _ int32) {
			earlier := writersOf[line]
			if extended[earlier] == 0 {
				extended[earlier], tree = int32(len(tree)), append(tree, writers{int32(i), earlier})
				for at := earlier; at != 0; at = tree[at].earlier {
					conflicts[i][tree[at].run], conflicts[tree[at].run][i] = true, true
				}
			}
			writersOf[line] = extended[earlier]
		})
	}
	return nil
}

// byColour colours a graph greedily, and lists its vertices colour by colour.
func byColour(adjacent [][]bool) []int {
	colours, sequence := make([]int, len(adjacent)), make([]int, len(adjacent))
	for i := range adjacent {
		taken := make([]bool, i+1)
		for j := range i {
			taken[colours[j]] = taken[colours[j]] || adjacent[i][j]
		}
		colours[i], sequence[i] = slices.Index(taken, false), i
	}
	slices.SortStableFunc(sequence, func(a, b int) int { return colours[a] - colours[b] })
	return sequence
}
