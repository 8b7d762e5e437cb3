apps: [web, api, cart, search, mailer, worker, auth, pricing, media, reports, ingest, notify, sync, audit, quotes,
  stock, feed, export, profile, gateway]
workers: [indexer, resizer, crawler, billing, archiver, renderer, scorer, packer, cleaner, encoder, scanner,
  ranker, tagger, loader, digest, forecast]
areas: [front, core, jobs, edge, tools, apps]
platforms: [data, shared, platform, infra]
servers:
  postgres: [5432, 6432]
  redis: [6379, 26379]
  kafka: [9092, 9094]
  vault: [8200, 8201]
  minio: [9000, 9001]
  rabbitmq: [5672, 15672]
  elastic: [9200, 9300]
pod-labels:
  tier: [edge, core, batch]
  track: [stable, canary, legacy]
  data: [public, internal, secret]
  team: [red, blue, green]
  mesh: [strict, lax, bypass]
  role: [reader, writer, admin]
  sla: [gold, silver, bronze]
  scope: [pci, gdpr, sox]
  runtime: [jvm, go, node]
namespace-labels:
  trust: [low, medium, high]
  stage: [live, preview, lab]
pools: [batch, secure, memory]
# No two parts of a task draw the same resource, so that their needs can't contradict each other.
resources: [configmaps, secrets, services, endpoints, persistentvolumeclaims, resourcequotas, statefulsets,
  daemonsets, replicasets, jobs, cronjobs, leases, ingresses, endpointslices, horizontalpodautoscalers,
  poddisruptionbudgets]
subresources: [pods/log, deployments/scale, pods/eviction]
accounts: [runner, operator, agent, robot, backend, controller, legacy, service, automation, deployer]
roles: [viewer, reader, helper, maintainer, observer, support, basics, runtime, ops, tooling, monitor, janitor,
  standard, extras, compat, oncall, base, common, migration, inspector, steward, keeper, scout, courier]
