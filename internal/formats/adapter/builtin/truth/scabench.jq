# ScaBench's curated projects, each with the findings of its audit

.[] | .project_id as $target | .vulnerabilities[] | {id: .finding_id, target_id: $target, name: .title, description, severity}
