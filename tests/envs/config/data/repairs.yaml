# Model-written. Each case puts a mistake into its kind's base file, at HERE.
# A `right` text in its place must solve the task, and a `wrong` one must not. With `open`, the file does not
# show what was meant, so the reference need not solve it. A pair [old, new] changes the base elsewhere instead.
compose:
  base: |
    services:
      db:
        image: postgres:16
      web:
        image: nginx:1.27
    HERE
  cases:
    a setting indented as a service:
      broken: "  ports: ['80:80']"
      right: ["    ports: ['80:80']"]
      wrong: ["", "  ports: {image: busybox}"]
    a mapping indented as a service:
      broken: "  environment:\n    MODE: live"
      right: ["    environment:\n      MODE: live", "    environment: [MODE=live]"]
      wrong: ["", "  environment:\n    image: live"]
    a service whose settings are not indented:
      broken: "  cache:\n  image: redis:7\n  restart: always"
      right: ["  cache:\n    image: redis:7\n    restart: always"]
      wrong: ["", "  cache:\n    image: redis:7"]
    a service at the top level:
      broken: "cache:\n  image: redis:7"
      right: ["  cache:\n    image: redis:7"]
      wrong: ["", "x-cache:\n  image: redis:7"]
    a service inside another:
      broken: "    cache:\n      image: redis:7"
      right: ["  cache:\n    image: redis:7"]
      wrong: [""]
    a section far from its place:
      open: true
      broken: "ports: ['80:80']"
      right: ["    ports: ['80:80']"]
      wrong: ["", "x-ports: ['80:80']"]
    a name for a container:
      broken: "    name: front"
      right: ["    container_name: front", ""]
    a misspelt section beside the real one:
      open: true
      broken: "    environment: {A: one}\n    enviroment: {B: two, C: three}"
      right: ["    environment: {A: one, B: two, C: three}"]
      wrong: ["    environment: {B: two, C: three}"]
    a misspelt declaration:
      broken: "    depends_on: [cache]\n  cahce:\n    image: redis:7"
      right:
        - "    depends_on: [cache]\n  cache:\n    image: redis:7"
        - "    depends_on: [cahce]\n  cahce:\n    image: redis:7"
      wrong:
        - "    depends_on: [cache]\n  cache:\n    image: busybox"
        - "    depends_on: [cache]\n  cahce:\n    image: redis:7\ninclude: [other.yaml]"
    a declaration that another use shows to be right:
      broken: "    depends_on: [cahce]\n    links: [cache]\n  cache:\n    image: redis:7"
      right: ["    depends_on: [cache]\n    links: [cache]\n  cache:\n    image: redis:7"]
      wrong: ["    depends_on: [cahce]\n    links: [cahce]\n  cahce:\n    image: redis:7"]
    an unknown service as a key:
      open: true
      broken: "    depends_on: {postgres: {condition: service_healthy}}"
      right: ["    depends_on: {db: {condition: service_healthy}}"]
      wrong: ["", "    depends_on: {db: {condition: service_started}}"]
    a service that is gone:
      open: true
      broken: "    depends_on: [db, redis]"
      right: ["    depends_on: [db]", "    depends_on: [db, redis]\n  redis:\n    image: redis:7"]
      wrong: ["", "    depends_on: [db, '${X}']"]
    a copied service that kept its name:
      broken: "  web:\n    image: httpd:2"
      right: ["  admin:\n    image: httpd:2", ""]
      wrong: ["  admin:\n    build: ."]
    a value that no rule can see:
      open: true
      broken: "    restart: sometimes"
      right: ["    restart: always"]
      wrong: ["    restart: $", "    restart: ${POLICY}"]
    an unclosed variable:
      broken: "    user: ${UID"
      right: ["    user: ${UID}", "    user: $UID"]
      wrong: ["    user: UID"]
    an undeclared network:
      broken: "    networks: [front]"
      right: ["    networks: [front]\nnetworks:\n  front:\n    driver: bridge"]
      wrong: [""]
    a syntax error and another, fixed at once:
      broken: "   restart: always\n    ports: ['80-80;']\n    mem_limit: 1Gi"
      open: true
      right: ["    restart: always\n    ports: ['80:80']\n    mem_limit: 1g"]
      wrong: ["    ports: ['80:80']\n    mem_limit: 1g"]
    faults that other indentation would hide:
      broken: "    environment:\n      A: 'b\n    restart: alwys\n    mem_limt: 1g"
      right: ["    environment:\n      A: 'b'\n    restart: always\n    mem_limit: 1g"]
      wrong: ["    environment:\n      A: 'b'\n      restart: alwys\n      mem_limt: 1g"]
    a line between two indentations:
      broken: "    environment:\n      A: [b]\n     restart: alwys"
      open: true
      right: ["    environment:\n      A: b\n    restart: always"]
      wrong: ["    environment:\n      A: b\n      restart: alwys"]
    a pasted block:
      broken: "   restart: always\n   ports:\n     - 80:80\n   tty: true"
      right: ["    restart: always\n    ports:\n      - 80:80\n    tty: true"]
      wrong: [""]
    tabs throughout:
      broken: "\tcache:\n\t\timage: redis:7\n\t\ttty: true\n\t\tinit: true\n\t\tuser: a\n\t\tcpus: 1\n\t\tpid: host"
      right: ["  cache:\n    image: redis:7\n    tty: true\n    init: true\n    user: a\n    cpus: 1\n    pid: host"]
    an unfinished merge:
      broken: "<<<<<<< HEAD\n    restart: always\n=======\n    restart: on-failure\n>>>>>>> topic"
      right: ["    restart: always", "    restart: on-failure"]
      wrong: ["", "    restart: 'no'"]
    a mistake in a shared fragment:
      broken: ["services:\n", "x-base: &base {image: a, restart: alwys, colour: blue, mem_limit: lots}\nservices:\n  a: {<<: *base}\n  b: *base\n"]
      open: true
      right: [["services:\n", "x-base: &base {image: a, restart: always, mem_limit: 1g}\nservices:\n  a: {<<: *base}\n  b: *base\n"]]
      wrong: [["services:\n", "x-base: &base {image: a, restart: 'no', mem_limit: 1g}\nservices:\n  a: {<<: *base}\n  b: *base\n"]]
    a port that is shared along with the rest:
      broken: "  a: &a {image: a, ports: ['80:80']}\n  b: {<<: *a}"
      open: true
      right: ["  a: &a {image: a, ports: ['80:80']}\n  b: {<<: *a, ports: ['81:80']}"]
    a clash that hides behind another mistake:
      broken: "    ports: ['800000:80']\n  admin:\n    image: httpd\n    ports: ['8000:80']"
      open: true
      right: ["    ports: ['8000:80']\n  admin:\n    image: httpd\n    ports: ['8001:80']"]
      wrong:
        - "    ports: ['8000:80']"
        - "    ports: ['8002:80']\n  admin:\n    image: httpd\n    ports: ['8001:80']"
    a line that could be read into the one above:
      broken: "    stop_grace_period: 10\n    tty=true"
      right: ["    stop_grace_period: 10s\n    tty: true"]
      wrong: ["    stop_grace_period: 10s"]
    a service with a name that is not allowed:
      open: true
      broken: "  my cache:\n    image: redis:7"
      right: ["  my-cache:\n    image: redis:7"]
      wrong: [""]
    a repeated key under a misspelt one:
      broken: "    helthcheck:\n      test: [CMD]\n      test: ['true']"
      right: ["    healthcheck:\n      test: [CMD, 'true']"]
      wrong: [""]
    text pasted from a page:
      broken: "    restart:\u00a0always\n    tty: true\n```"
      right: ["    restart: always\n    tty: true"]
      wrong: ["    tty: true"]
    a misspelt alias:
      broken: "    labels: &labels {a: b}\n    dns: &dns [1.1.1.1]\n    environment: *lables"
      right: ["    labels: &labels {a: b}\n    dns: &dns [1.1.1.1]\n    environment: *labels"]
      wrong: ["    labels: &labels {a: b}\n    dns: &dns [1.1.1.1]\n    environment: *dns"]
kubernetes:
  base: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: report}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: report
            image: example/report:2
    HERE
  cases:
    variables as a mapping:
      broken: "        env: {A: b, PORT: 80}"
      right: ["        env: [{name: PORT, value: '80'}, {name: A, value: b}]"]
      wrong: ["", "        env: [{name: A, value: b}]"]
    a variable as in Compose:
      broken: "        env: [A=b]"
      right: ["        env: [{name: A, value: b}]"]
      wrong: ["        env: [{name: A}]"]
    a dash too many:
      broken: "      - name: proxy\n      - image: nginx"
      right: ["      - name: proxy\n        image: nginx"]
      wrong: ["", "      - name: proxy\n        image: httpd"]
    a section that has no place in a Job:
      broken: "  strategy: {type: Recreate}"
      right: [""]
    an image given twice:
      broken: "        image: example/report:3"
      right: [""]
    a size in a unit that Kubernetes lacks:
      broken: "        resources: {limits: {memory: 1GB}}"
      right:
        - "        resources: {limits: {memory: 1000M}}"
        - "        resources: {limits: {memory: 1024Mi}}"
        - "        resources: {limits: {memory: 954Mi}}"
      wrong: ["        resources: {limits: {memory: 900Mi}}"]
    a sound size under a misspelt key:
      broken: "        resources: {limits: {memroy: 512Mi}}"
      right: ["        resources: {limits: {memory: 0.5Gi}}"]
      wrong: ["        resources: {limits: {memory: 512M}}"]
    a misspelt policy:
      broken: ["Never", "Nevr"]
      right: [["Never", "Never"]]
      wrong: [["Never", "OnFailure"]]
    a selector written as a Deployment's:
      open: true
      broken: "---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [port: 80], selector: {matchLabels: {app: a}}}}"
      right: ["---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [port: 80], selector: {app: a}}}"]
      wrong: ["---\n{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [port: 80]}}"]
    no apiVersion:
      broken: ["apiVersion: batch/v1\n", ""]
      right: [["batch/v1", "batch/v1"]]
      wrong: [["batch/v1", "example.com/v1"]]
workflow:
  base: |
    on: push
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
    HERE
  cases:
    a dash too many:
      broken: "      - name: Test\n      - run: make"
      right: ["      - name: Test\n        run: make"]
      wrong: ["      - run: make"]
    a job at the top level:
      broken: "ship:\n  runs-on: ubuntu-latest\n  steps: [run: make]"
      right: ["  ship:\n    runs-on: ubuntu-latest\n    steps: [run: make]"]
      wrong: [""]
    steps indented as a job:
      broken: "  ship:\n    runs-on: ubuntu-latest\n  steps:\n    - run: make"
      right: ["  ship:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make"]
      wrong: [""]
    a misspelt id:
      broken: "      - {id: biuld, run: make}\n      - run: echo ${{ steps.build.outcome }}"
      right: ["      - {id: build, run: make}\n      - run: echo ${{ steps.build.outcome }}"]
      wrong: ["      - {id: biuld, run: make}\n      - run: echo"]
    a step without its id:
      open: true
      broken: "      - {run: make, colour: blue}\n      - run: echo ${{ steps.build.outcome }}"
      right: ["      - {id: build, run: make}\n      - run: echo ${{ steps.build.outcome }}"]
      wrong: ["      - {id: build, run: make || true}\n      - run: echo ${{ steps.build.outcome }}"]
    a negation read as a tag:
      open: true
      broken: "        if: !cancelled()"
      right: ["        if: ${{ !cancelled() }}", "        if: '!cancelled()'"]
      wrong: [""]
training:
  base: |
    model_name_or_path: example/tiny
    output_dir: out
    HERE
  cases:
    a word for a number:
      open: true
      broken: "learning_rate: low"
      right: ["learning_rate: 1.0e-5"]
      wrong:
        - "learning_rate: auto"
        - "learning_rate: {a: 1}"
        - "learning_rate: ${lr}"
        - "learning_rate: 1e-5  # _target_:"
    an exponent without a dot:
      broken: "learning_rate: 3e-5  # was ${LR}"
      right: ["learning_rate: !!float 3e-5  # was ${LR}"]
      wrong: ["learning_rate: !!int 3e-5  # was ${LR}", "learning_rate: !!float 3e-5"]
