# PostgreSQL, workers, mutual TLS and more than one replica of everything.
# Create the three Secrets named here first, and add your own image, models and agent.

token:
  existingSecret: vitascope-access

tls:
  existingSecret: vitascope-tls
  mutual: true

store:
  postgres:
    existingSecret: vitascope-postgres

agent:
  # Only agents inside the cluster. Narrow this to your own.
  allow:
    - "*.svc:*"
    - "*.svc.cluster.local:*"

defaults:
  replicas: 2
  resources:
    requests:
      cpu: 500m
      memory: 512Mi

world:
  autoscaling:
    enabled: true

# Workers mostly wait for models, so their CPU is a poor guide to how many are needed.
worker:
  replicas: 3
