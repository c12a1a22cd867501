apiVersion: v2
name: vitascope
description: Test a tool-using agent against a simulated world and user
type: application
version: 0.1.0
appVersion: 0.1.0
# For gRPC probes, a CronJob's time zone and the label that names a pod's Job.
kubeVersion: ">=1.27.0-0"
