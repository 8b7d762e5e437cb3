# The API's common resources, by group. A rule that pairs one of them with another group, or with a verb
# that it doesn't have, allows nothing. Resources that are not listed are taken as they are written.
verbs: [get, list, watch, create, update, patch, delete, deletecollection]
cluster-scoped: [nodes, namespaces, persistentvolumes, storageclasses]
groups:
  "": [pods, services, endpoints, configmaps, secrets, events, persistentvolumeclaims, resourcequotas, nodes,
    namespaces, persistentvolumes]
  apps: [deployments, statefulsets, daemonsets, replicasets]
  autoscaling: [horizontalpodautoscalers]
  batch: [jobs, cronjobs]
  coordination.k8s.io: [leases]
  discovery.k8s.io: [endpointslices]
  events.k8s.io: [events]
  metrics.k8s.io: [pods, nodes]
  networking.k8s.io: [ingresses, networkpolicies]
  policy: [poddisruptionbudgets]
  storage.k8s.io: [storageclasses]
subresources:
  log: [get]
  exec: [get, create]
  eviction: [create]
  scale: [get, update, patch]
  status: [get, update, patch]
