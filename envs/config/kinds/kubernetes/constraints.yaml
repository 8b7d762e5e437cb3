# What the API server enforces and its published schema leaves out. Merged into the schema on loading.
# A list is the accepted words, a string names a form below, and a mapping is JSON Schema.
forms:
  label:
    says: "a valid name: lower-case letters, digits and '-', 63 at most"
    pattern: '^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$'
  port-name:
    says: "a valid port name: lower-case letters, digits and '-', with a letter, 15 at most"
    pattern: '^((?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*)?$'
  label-value:
    says: "a valid label value: letters, digits, '-', '_' and '.', 63 at most"
    pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$'
  subdomain:
    says: "a valid name: lower-case letters, digits, '-' and '.'"
    pattern: '^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?)?$'
  label-key:
    says: "a valid key: letters, digits, '-', '_' and '.', after an optional prefix and '/'"
    pattern: '^([A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
  address:
    says: an IP address
    pattern: '^(None|[0-9]{1,3}(\.[0-9]{1,3}){3}|[0-9a-fA-F.]*:[0-9a-fA-F:.]*)?$'
  share-of-all:
    says: a whole number, or a percentage up to 100
    pattern: '^(100|[0-9]{1,2})%$'
  host:
    says: a host name in lower case, without a scheme or a port
    pattern: '^((\*\.)?[a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$'
  base64:
    says: base64
    pattern: '^[\r\n]*(([A-Za-z0-9+/][\r\n]*){4})*(([A-Za-z0-9+/][\r\n]*){2}(==|[A-Za-z0-9+/]=)[\r\n]*)?$'
  share:
    says: a whole number or a percentage
    pattern: '^[0-9]+%$'

shared:
  - &port {minimum: 1, maximum: 65535}
  - &port-or-none {minimum: 0, maximum: 65535}
  - &count {minimum: 0, maximum: 2147483647}
  - &protocol [TCP, UDP, SCTP]
  - &access {items: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod]}
  - &labels {propertyNames: label-key, additionalProperties: label-value}
  - &filled {minLength: 1}
  - &one-of-its-keys {minProperties: 1}
  - &named {required: [name]}
  - &mode {minimum: 0, maximum: 511}
  - &container
    name: {allOf: [label, *filled]}
    imagePullPolicy: [Always, IfNotPresent, Never]
    terminationMessagePolicy: [File, FallbackToLogsOnError]
  - &rolling {maxSurge: share, maxUnavailable: share-of-all}

definitions:
  ObjectMeta: {namespace: label, labels: *labels, annotations: {propertyNames: label-key}}
  LabelSelector: {matchLabels: *labels}
  LabelSelectorRequirement: {operator: [In, NotIn, Exists, DoesNotExist]}
  NodeSelectorRequirement: {operator: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
  Container: *container
  EphemeralContainer: *container
  EnvVar: {name: *filled, valueFrom: *one-of-its-keys}
  EnvVarSource: {secretKeyRef: *named, configMapKeyRef: *named}
  EnvFromSource: {secretRef: *named, configMapRef: *named}
  Lifecycle: {postStart: *one-of-its-keys, preStop: *one-of-its-keys}
  HostAlias: {ip: address}
  ContainerPort: {name: port-name, containerPort: *port, hostPort: *port-or-none, protocol: *protocol}
  Probe:
    initialDelaySeconds: *count
    periodSeconds: *count
    timeoutSeconds: *count
    successThreshold: *count
    failureThreshold: *count
  HTTPGetAction: {port: *port, scheme: [HTTP, HTTPS]}
  TCPSocketAction: {port: *port}
  GRPCAction: {port: *port}
  PodSpec:
    containers: {minItems: 1}
    restartPolicy: [Always, OnFailure, Never]
    dnsPolicy: [ClusterFirst, ClusterFirstWithHostNet, Default, None]
    preemptionPolicy: [PreemptLowerPriority, Never]
    serviceAccountName: subdomain
    hostname: label
    subdomain: label
    nodeSelector: *labels
  PodSecurityContext:
    runAsUser: *count
    runAsGroup: *count
    fsGroup: *count
    fsGroupChangePolicy: [Always, OnRootMismatch]
  SecurityContext: {runAsUser: *count, runAsGroup: *count}
  SeccompProfile: {type: [RuntimeDefault, Localhost, Unconfined]}
  Toleration: {operator: [Equal, Exists, Gt, Lt], effect: [NoSchedule, PreferNoSchedule, NoExecute]}
  TopologySpreadConstraint: {maxSkew: {minimum: 1}, whenUnsatisfiable: [DoNotSchedule, ScheduleAnyway]}
  WeightedPodAffinityTerm: {weight: {minimum: 1, maximum: 100}}
  PreferredSchedulingTerm: {weight: {minimum: 1, maximum: 100}}
  Volume: {name: label, configMap: *named, secret: {required: [secretName]}}
  VolumeMount: {mountPropagation: [None, HostToContainer, Bidirectional]}
  HostPathVolumeSource:
    path: *filled
    type: [Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice]
  ConfigMapVolumeSource: {defaultMode: *mode}
  SecretVolumeSource: {defaultMode: *mode}
  KeyToPath: {mode: *mode}
  Secret: {data: {additionalProperties: base64}}
  ConfigMap: {binaryData: {additionalProperties: base64}}
  ServiceSpec:
    type: [ClusterIP, NodePort, LoadBalancer, ExternalName]
    clusterIP: address
    sessionAffinity: [ClientIP, None]
    externalTrafficPolicy: [Cluster, Local]
    internalTrafficPolicy: [Cluster, Local]
    ipFamilyPolicy: [SingleStack, PreferDualStack, RequireDualStack]
    selector: *labels
  ServicePort: {name: label, port: *port, targetPort: *port-or-none, protocol: *protocol}
  PersistentVolumeClaimSpec: {accessModes: *access, volumeMode: [Filesystem, Block]}
  PersistentVolumeSpec:
    accessModes: *access
    volumeMode: [Filesystem, Block]
    persistentVolumeReclaimPolicy: [Retain, Delete, Recycle]
  StorageClass: {reclaimPolicy: [Retain, Delete], volumeBindingMode: [Immediate, WaitForFirstConsumer]}
  DeploymentSpec:
    replicas: *count
    minReadySeconds: *count
    revisionHistoryLimit: *count
    progressDeadlineSeconds: {minimum: 1}
  DeploymentStrategy: {type: [RollingUpdate, Recreate]}
  RollingUpdateDeployment: *rolling
  RollingUpdateDaemonSet: *rolling
  DaemonSetUpdateStrategy: {type: [RollingUpdate, OnDelete]}
  ReplicaSetSpec: {replicas: *count}
  ReplicationControllerSpec: {replicas: *count}
  StatefulSetSpec: {replicas: *count, podManagementPolicy: [OrderedReady, Parallel]}
  StatefulSetUpdateStrategy: {type: [RollingUpdate, OnDelete, Recreate]}
  JobSpec:
    parallelism: *count
    completions: *count
    backoffLimit: *count
    activeDeadlineSeconds: *count
    ttlSecondsAfterFinished: *count
    completionMode: [NonIndexed, Indexed]
  CronJobSpec:
    concurrencyPolicy: [Allow, Forbid, Replace]
    startingDeadlineSeconds: *count
    successfulJobsHistoryLimit: *count
    failedJobsHistoryLimit: *count
  HorizontalPodAutoscalerSpec: {minReplicas: *count, maxReplicas: {minimum: 1}}
  MetricSpec: {type: [Resource, ContainerResource, Pods, Object, External]}
  MetricTarget: {type: [Utilization, Value, AverageValue], averageUtilization: {minimum: 1}}
  HPAScalingRules:
    selectPolicy: [Max, Min, Disabled]
    stabilizationWindowSeconds: {minimum: 0, maximum: 3600}
  HPAScalingPolicy: {type: [Pods, Percent], value: {minimum: 1}, periodSeconds: {minimum: 1, maximum: 1800}}
  PodDisruptionBudgetSpec: {minAvailable: share-of-all, maxUnavailable: share-of-all}
  IngressRule: {host: host}
  HTTPIngressPath: {pathType: [Exact, Prefix, ImplementationSpecific]}
  ServiceBackendPort: {number: *port}
  NetworkPolicySpec: {policyTypes: {items: [Ingress, Egress]}}
  NetworkPolicyPort: {port: *port, endPort: *port, protocol: *protocol}
  RoleRef: {kind: [Role, ClusterRole]}
