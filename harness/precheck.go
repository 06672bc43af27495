package harness

import (
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/verify"
	"github.com/runhpc/runhpc/internal/diag"
)

// CheckValidation finds, before anything is built, what would keep a run from
// being validated: a missing standard input or expected output, or a limit that can't be applied.
func CheckValidation(p *plan.Plan) diag.List {
	var problems diag.List
	applied := map[plan.Limit]bool{}
	var limits []plan.Limit
	for _, group := range p.Groups {
		for _, job := range group.Jobs {
			_, malformed := limitsOf(job)
			problems.Add(malformed...)
			for _, limit := range job.Limits {
				limits = append(limits, limit)
				applied[limit] = applied[limit] || verify.Measures(job.Workload.Checks, limit.Metric)
			}
			if job.Workload.Stdin != "" {
				if _, err := job.Spec.Inputs(job.Size); err != nil {
					problems.Add(diag.From(err, job.Spec.At))
				}
			}
			for _, comparison := range job.Workload.Compare {
				if _, err := job.Spec.Expected(job.Size, comparedFile(job, comparison.File)); err != nil {
					problems.Add(diag.From(err, job.Spec.At))
				}
			}
		}
	}
	for _, limit := range limits {
		if !applied[limit] {
			problems.Add(diag.Warnf(limit.At, "the limit has no effect: no selected benchmark that it applies to measures %q", limit.Metric))
		}
	}
	return problems.Unique()
}

func comparedFile(job *plan.Job, name string) string {
	if name == "" {
		return job.Workload.Stdout
	}
	return name
}
