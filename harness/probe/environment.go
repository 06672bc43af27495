package probe

import (
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
)

// publishable holds exact names, because a prefix would let SLURM_JWT in.
const publishable = `
OMP_NUM_THREADS OMP_PROC_BIND OMP_PLACES OMP_SCHEDULE OMP_DYNAMIC OMP_STACKSIZE OMP_WAIT_POLICY OMP_NESTED
OMP_MAX_ACTIVE_LEVELS OMP_THREAD_LIMIT OMP_TARGET_OFFLOAD OMP_DEFAULT_DEVICE OMP_NUM_TEAMS OMP_TEAMS_THREAD_LIMIT
GOMP_CPU_AFFINITY GOMP_SPINCOUNT GOMP_STACKSIZE KMP_AFFINITY KMP_BLOCKTIME KMP_HW_SUBSET KMP_LIBRARY KMP_STACKSIZE
ACC_NUM_CORES ACC_DEVICE_TYPE ACC_DEVICE_NUM MKL_NUM_THREADS OPENBLAS_NUM_THREADS
CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ZE_AFFINITY_MASK ONEAPI_DEVICE_SELECTOR

OMPI_CC OMPI_CXX OMPI_FC OMPI_MCA_pml OMPI_MCA_btl OMPI_MCA_mtl OMPI_MCA_osc OMPI_MCA_coll OMPI_MCA_coll_hcoll_enable
OMPI_MCA_btl_tcp_if_include OMPI_MCA_btl_tcp_if_exclude OMPI_MCA_btl_vader_single_copy_mechanism
OMPI_MCA_hwloc_base_binding_policy OMPI_MCA_rmaps_base_mapping_policy OMPI_MCA_rmaps_base_oversubscribe
OMPI_MCA_mpi_yield_when_idle PRTE_MCA_rmaps_default_mapping_policy PMIX_MCA_gds
MPICH_CC MPICH_CXX MPICH_FC MPICH_ASYNC_PROGRESS MPICH_GPU_SUPPORT_ENABLED MPICH_OFI_NIC_POLICY
MPICH_RANK_REORDER_METHOD MPICH_SMP_SINGLE_COPY_MODE MPIR_CVAR_ENABLE_GPU HYDRA_LAUNCHER HYDRA_BINDING
MV2_ENABLE_AFFINITY MV2_CPU_BINDING_POLICY MV2_CPU_MAPPING MV2_USE_CUDA
I_MPI_CC I_MPI_CXX I_MPI_FC I_MPI_F90 I_MPI_FABRICS I_MPI_OFI_PROVIDER I_MPI_PIN I_MPI_PIN_DOMAIN I_MPI_PIN_ORDER
I_MPI_PIN_CELL I_MPI_PIN_PROCESSOR_LIST I_MPI_HYDRA_BOOTSTRAP I_MPI_ASYNC_PROGRESS I_MPI_OFFLOAD I_MPI_SHM
UCX_TLS UCX_NET_DEVICES UCX_RNDV_THRESH UCX_RNDV_SCHEME UCX_MEMTYPE_CACHE FI_PROVIDER FI_CXI_RX_MATCH_MODE
CCL_ATL_TRANSPORT CCL_WORKER_COUNT CCL_WORKER_AFFINITY CCL_ALLREDUCE

LOADEDMODULES LMOD_FAMILY_COMPILER LMOD_FAMILY_MPI PE_ENV

SLURM_JOB_ID SLURM_CLUSTER_NAME SLURM_JOB_PARTITION SLURM_JOB_NODELIST SLURM_JOB_NUM_NODES SLURM_JOB_CPUS_PER_NODE
SLURM_NTASKS SLURM_NTASKS_PER_NODE SLURM_TASKS_PER_NODE SLURM_CPUS_PER_TASK SLURM_THREADS_PER_CORE SLURM_GPUS
SLURM_GPUS_PER_NODE SLURM_GPUS_PER_TASK SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_CPU_BIND SLURM_HINT
SLURM_DISTRIBUTION SLURM_MPI_TYPE SLURM_RESTART_COUNT PBS_JOBID PBS_QUEUE NCPUS
`

// Publishable picks, sorted by name, the caller's variables that bear on speed and may go into a result.
func Publishable(environ []string) []result.Setting {
	set := variables(environ)
	var settings []result.Setting
	for name := range strings.FieldsSeq(publishable) {
		if value, ok := set[name]; ok {
			settings = append(settings, result.Setting{Name: name, Value: textfile.Redact(value)})
		}
	}
	slices.SortFunc(settings, func(a, b result.Setting) int { return strings.Compare(a.Name, b.Name) })
	return settings
}

// variables indexes an environment. The last of two settings wins, as for a program that we start.
func variables(environ []string) map[string]string {
	set := make(map[string]string, len(environ))
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		set[name] = value
	}
	return set
}
