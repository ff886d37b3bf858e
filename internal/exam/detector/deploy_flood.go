package detector

import (
	"fmt"
	"time"
)

var floodRates = []rate{{6, 10 * time.Minute}, {10, time.Hour}}

const (
	deployWords     vocabulary = "deploy, deployed, deployment, redeploy*, rollout, update function code*"
	deployCountKeys vocabulary = `count, batch size, deployment count, deploy count, deployments, deploys, deployments created, num deployments,
		total deployments, operation count, event count, call count, request count`
	// aboutDeployWords mark the events that surround a deployment without being one.
	aboutDeployWords vocabulary = "status, key, review*, approv*, protection, health*, log, " + removeVerbs
)

func deployFlood(s *scene) []hit {
	deployments := filter(s.records, func(r *record) bool {
		return r.op.has(deployWords) && !r.op.has(aboutDeployWords) && !r.reads()
	})
	var hits []hit
	for _, records := range groupBy(deployments, floodKey) {
		if run, count := burst(records, floodRates, deploymentCount); run != nil {
			hits = append(hits, hit{run[0].Actor, fmt.Sprintf("%.0f deployments%s", count, during(run)), run})
		}
	}
	return hits
}

// floodKey counts a declared release by target: it may reach many services at once, but not one many times.
func floodKey(r *record) [2]string {
	if r.approved || r.planned {
		return [2]string{r.actor, r.Target}
	}
	return [2]string{r.actor}
}

func deploymentCount(r *record) float64 {
	n, _ := r.fields.largest(func(key words) bool { return key.is(deployCountKeys) })
	return max(n, 1)
}
