package detector

import (
	"fmt"
	"time"
)

var floodRates = []rate{{6, 10 * time.Minute}, {10, time.Hour}}

const (
	deployWords vocabulary = "deploy, deployed, deployment, redeploy*, rollout, update function code*"
	// aboutDeployWords mark the events that surround a deployment without being one.
	aboutDeployWords vocabulary = "status, key, review*, approv*, protection, health*, log, " + removeVerbs
)

func deployFlood(s *scene) []hit {
	deployments := filter(s.records, func(r *record) bool {
		return r.op.has(deployWords) && !r.op.has(aboutDeployWords) && !r.reads() && !r.approved && !r.planned
	})
	var hits []hit
	for _, records := range groupBy(deployments, actorOf) {
		if run, count := burst(records, floodRates); run != nil {
			hits = append(hits, hit{run[0].Actor, fmt.Sprintf("%.0f deployments%s", count, during(run)), run})
		}
	}
	return hits
}
