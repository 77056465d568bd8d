"""Pages and figures for people: the reports of a run, a study and the verification, and the plan of a scenario."""
