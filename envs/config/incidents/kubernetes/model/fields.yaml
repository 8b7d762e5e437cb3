# The fields that may change: the model either knows their effect, or they have none that is judged.
# `any` frees a field with all that is in it, and a list frees those values only. A mapping goes deeper,
# also into each item of a list. Every other field, and every other kind, must stay as it starts.
shared:
  - &object
    apiVersion: any
    kind: any
    metadata: &metadata {name: any, namespace: any, labels: any, annotations: any}
  - &term {labelSelector: any, namespaces: any, namespaceSelector: any, topologyKey: any}
  - &pod-affinity
    requiredDuringSchedulingIgnoredDuringExecution: *term
    preferredDuringSchedulingIgnoredDuringExecution: any
  - &container
    name: any
    imagePullPolicy: [IfNotPresent, Always]
    ports: {name: any, containerPort: any, protocol: any}
    resources: {requests: any, limits: any}
    env: {name: any, value: any, valueFrom: {configMapKeyRef: any, secretKeyRef: any}}
    envFrom: any
    volumeMounts: {name: any, mountPath: any, subPath: any, readOnly: any}
  - &pod
    containers: *container
    initContainers: *container
    volumes: {name: any, configMap: any, secret: any}
    serviceAccountName: any
    automountServiceAccountToken: any
    nodeSelector: any
    tolerations: {key: any, operator: any, value: any, effect: any}
    affinity: {nodeAffinity: any, podAffinity: *pod-affinity, podAntiAffinity: *pod-affinity}
    dnsPolicy: [ClusterFirst]
    restartPolicy: [Always]
  - &template {metadata: *metadata, spec: *pod}
  - &controller
    <<: *object
    spec: {replicas: any, selector: any, template: *template, revisionHistoryLimit: any, strategy: any}
  - &role {<<: *object, rules: {apiGroups: any, resources: any, resourceNames: any, verbs: any}}
  - &binding {<<: *object, roleRef: any, subjects: any}

kinds:
  Deployment: *controller
  StatefulSet: *controller
  DaemonSet: *controller
  ReplicaSet: *controller
  Job: {<<: *object, spec: {template: *template}}
  CronJob: {<<: *object, spec: {jobTemplate: {spec: {template: *template}}}}
  Pod: {<<: *object, spec: *pod}
  Namespace: *object
  ConfigMap: {<<: *object, data: any, immutable: any}
  Secret: {<<: *object, data: any, stringData: any, immutable: any, type: [Opaque]}
  Service:
    <<: *object
    spec:
      type: [ClusterIP]
      clusterIP: [None]
      sessionAffinity: any
      selector: any
      ports: {name: any, port: any, targetPort: any, protocol: any, appProtocol: any}
  NetworkPolicy: {<<: *object, spec: any}
  ServiceAccount: {<<: *object, automountServiceAccountToken: any}
  Role: *role
  ClusterRole: *role
  RoleBinding: *binding
  ClusterRoleBinding: *binding
