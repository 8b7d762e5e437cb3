# Model-written. Compose projects: each has a `file`, and perhaps the `override` that is merged over it.
# `errors` are the paths that must be reported, in either file. In the texts, X stands for `image: x`.
# `right` and `wrong` are replacements, as old and new text, that do and don't solve the task with the error.
a service that always runs needs one under a profile:
  file: "services: {a: {X, depends_on: {b: {condition: service_started}}}, b: {X, profiles: [p]}}"
  errors: [services.a.depends_on.b]
  right: [[", profiles: [p]", ""], ["a: {X", "a: {X, profiles: [p]"], [started, "started, required: false"]]
  wrong: [[", depends_on: {b: {condition: service_started}}", ""], ["a: {X", "a: {X, profiles: [q]"], ["[p]", "['${P}']"]]
the same, as a list:
  file: "services: {a: {X, depends_on: [b, c]}, b: {X, profiles: [p]}, c: {X}}"
  errors: [services.a.depends_on.0]
  right: [["[b, c]", "{b: {condition: service_started, required: false}, c: {condition: service_started}}"]]
  wrong: [["[b, c]", "[c]"], ["[b, c]", "{b: {condition: service_started, required: false}}"]]
a link to a service under a profile:
  file: "services: {a: {X, links: [b]}, b: {X, profiles: [p]}}"
  errors: [services.a.links.0]
the network of a service under a profile, though the dependency is optional:
  file: "services: {a: {X, network_mode: 'service:b', depends_on: {b: {condition: service_started, required: false}}}, b: {X, profiles: [p]}}"
  errors: [services.a.network_mode]
an optional dependency under a profile:
  file: "services: {a: {X, depends_on: {b: {condition: service_started, required: false}}}, b: {X, profiles: [p]}}"
an optional dependency that does not exist:
  file: "services: {a: {X, depends_on: {zebra: {condition: service_started, required: false}}}}"
  errors: [services.a.depends_on.zebra]
services under different profiles:
  file: "services: {a: {X, profiles: [q], depends_on: [b]}, b: {X, profiles: [p]}}"
one container name for a service that always runs and one under a profile:
  file: "services: {a: {X, profiles: [p], container_name: one}, b: {X, container_name: 'one'}}"
  errors: [services.b.container_name]
  right: [["'one'", two]]
one container name under one profile:
  file: "services: {a: {X, profiles: [p], container_name: one}, b: {X, profiles: [q, p], container_name: one}}"
  errors: [services.b.container_name]
an override whose services are empty:
  file: "services: {a: {X}}"
  override: "services:"
  errors: [services]
a profile that comes through extends:
  file: "services: {a: {X, depends_on: [c]}, b: {X, profiles: [p]}, c: {extends: b}}"
  errors: [services.a.depends_on.0]
a circle through a link:
  file: "services: {a: {X, links: [b]}, b: {X, depends_on: [a]}}"
  errors: [services.a.links.0]
a circle of extends:
  file: "services: {a: {X, extends: b}, b: {X, extends: a}}"
  errors: [services.a.extends]
a build context that is not built:
  file: "services: {a: {build: {context: ., additional_contexts: {c: 'service:b'}}}, b: {X}}"
  errors: [services.a.build.additional_contexts.c]
  right: [["service:b", "docker-image://x"]]
a platform that is not built:
  file: "services: {a: {platform: linux/amd64, build: {context: ., platforms: [linux/arm64]}}}"
  errors: [services.a.platform]
  right: [["[linux/arm64]", "[linux/arm64, linux/amd64]"]]
  wrong: [[linux/amd64, "'${P}'"]]
a limit that deploy leaves out:
  file: "services: {a: {X, mem_limit: 1g, deploy: {resources: {limits: {cpus: '1'}}}}}"
  errors: [services.a.mem_limit]
  right: [["'1'", "'1', memory: 1g"], ["mem_limit: 1g, deploy: {resources: {limits: {", "deploy: {resources: {limits: {memory: 1g, "]]
  wrong: [["mem_limit: 1g, ", ""]]
no copies and one:
  file: "services: {a: {X, scale: 0, deploy: {replicas: 1}}}"
  errors: [services.a.scale]
a volume on a tmpfs:
  file: "services: {a: {X, tmpfs: [/d], volumes: ['./d:/d']}}"
  errors: [services.a.volumes.0]
a watch rule with no target:
  file: "services: {a: {build: ., develop: {watch: [{path: ., action: sync}]}}}"
  errors: [services.a.develop.watch.0]
  right: [[sync, "sync, target: /app"]]
a count of GPUs and their ids:
  file: "services: {a: {X, gpus: [{count: 1, device_ids: ['0']}]}}"
  errors: [services.a.gpus.0.count]
a secret with two sources:
  file: "{services: {a: {X}}, secrets: {s: {file: ./s, environment: S}}}"
  errors: [secrets.s.environment]
a secret that is not external and has no source:
  file: "{services: {a: {X}}, secrets: {s: {external: false}}}"
  errors: [secrets.s]
an external volume with a driver:
  file: "{services: {a: {X}}, volumes: {v: {external: true, driver: local}}}"
  errors: [volumes.v.driver]
two names of an external network:
  file: "{services: {a: {X}}, networks: {n: {name: one, external: {name: two}}}}"
  errors: [networks.n.name]
a word for a switch:
  file: "services: {a: {X, volumes: [{type: bind, source: ., target: /a, read_only: maybe}]}}"
  errors: [services.a.volumes.0.read_only]
a secret that is used with no source:
  file: "{services: {a: {X, secrets: [{target: t}]}}, secrets: {s: {environment: S}}}"
  errors: [services.a.secrets.0]
  right: [["{target", "{source: s, target"]]
a device with four parts:
  file: "services: {a: {X, devices: ['a:b:c:d']}}"
  errors: [services.a.devices.0]
a reset in a file that runs alone:
  file: "services: {a: {X, ports: !reset [], networks: [lost]}}"
  errors: [services.a.networks.0]
a reset in a main file that lacks an image:
  file: "services: {a: {ports: !reset []}}"
  errors: [services.a]
a missing image beside an override for a service of a like name:
  file: "services: {web1: {ports: ['80:80']}}"
  override: "services: {web2: {X}}"
  errors: [services.web1]
an image that neither file gives:
  file: "services: {a: {ports: ['80:80']}}"
  override: "services: {a: {tty: true}}"
  errors: [services.a]
an override that resets the image:
  file: "services: {a: {X}}"
  override: "services: {a: {image: !reset null, tty: true}}"
  errors: [services.a]
an override that uses what the file declares:
  file: "{services: {a: {X}, b: {X}}, volumes: {data: }}"
  override: "services: {a: {volumes: ['data:/d'], depends_on: [b]}, b: {ports: ['80:80']}}"
an override that supplies what the file lacks:
  file: "services: {a: {networks: [net]}}"
  override: "{services: {a: {build: .}}, networks: {net: }}"
an override with a misspelt name:
  file: "{services: {a: {X}}, volumes: {records: }}"
  override: "services: {a: {volumes: ['recrods:/d']}}"
  errors: [services.a.volumes.0]
  right: [[recrods, records]]
an override for a service that does not exist:
  file: "services: {store: {X}}"
  override: "services: {stroe: {ports: ['80:80']}}"
  errors: [services.stroe]
  right: [[stroe, store]]
an override that contradicts the file:
  file: "services: {a: {X, networks: [default]}}"
  override: "services: {a: {network_mode: host}}"
  errors: [services.a.network_mode]
  right: [[host, "host, networks: !reset []"]]
an override that resets the contradiction:
  file: "services: {a: {X, networks: [default]}}"
  override: "services: {a: {network_mode: host, networks: !reset []}}"
an override that puts a needed service under a profile:
  file: "services: {a: {X, depends_on: [b]}, b: {X}}"
  override: "services: {b: {profiles: [p]}}"
  errors: [services.b.profiles]
  right: [["{b:", "{a: {depends_on: {b: {condition: service_started, required: false}}}, b:"]]
an override that makes a dependency optional:
  file: "services: {a: {X, depends_on: [b]}, b: {X, profiles: [p]}}"
  override: "services: {a: {depends_on: {b: {condition: service_started, required: false}}}}"
an override that closes a circle:
  file: "services: {a: {X, depends_on: [b]}, b: {X}}"
  override: "services: {b: {depends_on: [a]}}"
  errors: [services.b.depends_on.0]
an override that scales a named container:
  file: "services: {a: {X, container_name: web}}"
  override: "services: {a: {deploy: {replicas: 2}}}"
  errors: [services.a.deploy.replicas]
  right: [["{deploy", "{container_name: !reset null, deploy"]]
an error of the file that the override leaves:
  file: "services: {a: {X, networks: [lost]}}"
  override: "services: {a: {ports: ['80:80']}}"
  errors: [services.a.networks.0]
