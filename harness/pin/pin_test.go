package pin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/internal/shell"
)

func TestRanksShareEvenlyAndStayNearTheirGPU(t *testing.T) {
	gpus, _ := ParseList("0-7")
	numa, _ := ParseNodes("0 1")
	for size := 1; size <= 40; size++ {
		load := make([]int, len(gpus))
		for _, rank := range AllRanks(size) {
			b, err := Devices{NUMA: numa, GPUs: gpus}.Bind(rank)
			if err != nil {
				t.Fatal(err)
			}
			gpu := int(shell.Environ(b.Variables).Get("CUDA_VISIBLE_DEVICES")[0] - '0')
			if load[gpu]++; b.NUMA[0] != gpu/4 {
				t.Errorf("%v has GPU %d but NUMA node %d", rank, gpu, b.NUMA[0])
			}
		}
		if slices.Max(load)-slices.Min(load) > 1 {
			t.Errorf("%d ranks load the GPUs with %v", size, load)
		}
	}
}

func TestLocalRank(t *testing.T) {
	for environ, want := range map[string]string{
		"SLURM_LOCALID=2 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=4(x2),3 SLURM_NTASKS_PER_NODE=4": "local rank 2 of 3 (Slurm)",
		"SLURM_LOCALID=2 SLURM_NTASKS_PER_NODE=4":                                                  "local rank 2 of 4 (Slurm)",
		"SLURM_LOCALID=0 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2":                                      "local rank 1 of 2 (MPICH or Intel MPI)",
		"SLURM_LOCALID=0 PALS_LOCAL_RANKID=5 PALS_LOCAL_SIZE=12":                                   "local rank 5 of 12 (PALS)",
	} {
		if got, err := LocalRank(shell.Environ(strings.Fields(environ)).Get); err != nil || got.String() != want {
			t.Errorf("%s gives %v, %v; want %s", environ, got, err, want)
		}
	}
}

func FuzzParseList(f *testing.F) {
	for text, want := range map[string]string{
		"2 3,0-1": "[[2] [3] [0] [1]]", "0+1,GPU-8f": "[[0 1] [GPU-8f]]", "3-1": "[]", "0-4000000000": "[]", "${GPUS}": "[]", "0-1+2": "[]",
	} {
		if list, err := ParseList(text); fmt.Sprint(list) != want || (err != nil) != (want == "[]") {
			f.Errorf("%q gives %v, %v; want %s", text, list, err, want)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if list, _ := ParseList(text); len(list) > maxEntries {
			t.Errorf("%d entries", len(list))
		}
	})
}
