# Inputs that each target accepts, for the fuzzer to start from. An input is a list of its parts.
config_edit:
  - - compose
    - &compose |
      # the shop
      x-base: &base
        restart: always
      services:
        web:
          <<: *base
          image: "nginx:1.27"  # pinned
          ports: ["8080:80", 443]
          environment:
            - DB=${HOST:-db}
          depends_on: [db]
          healthcheck: {test: [CMD, "true"], interval: 30s}
        db:
          image: postgres:16
          mem_limit: 512m
          volumes:
            - data:/var/lib/data:ro
          command: |
            run
            --fast
      volumes:
        data:
    - edit
    - services.web.ports.0
    - '"80:80"'
  - [compose, *compose, delete, 'services["db"].volumes[0]']
  - [compose, *compose, add, services.web.labels, '{"a.b": [1, {"c": null}], "d": "x\ny"}']
  - [compose, *compose, replace_text, "restart: always", '"restart: ''no''"']
  - - kubernetes
    - &kubernetes |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: web
              image: nginx
              ports:
              - containerPort: 80
              resources:
                limits: {cpu: 500m, memory: 1Gi}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80, targetPort: 80}]
    - edit
    - 0.spec.template.spec.containers.0
    - '{"name": "web", "image": "nginx:1"}'
  - - workflow
    - &workflow |
      on:
        push: {branches: [main]}
        schedule:
          - cron: "0 4 * * 1"
      jobs:
        test:
          runs-on: ${{ matrix.os }}
          strategy:
            matrix: {os: [ubuntu-latest]}
          steps:
            - uses: actions/checkout@v4
            - id: build
              if: github.ref == 'main' && !cancelled()
              run: >-
                make ${{ steps.build.outputs.x }}
        ship: {needs: test, runs-on: ubuntu-latest, steps: [{run: make}]}
    - delete
    - jobs.test.steps.1.id
  - - training
    - &training "model:\r\n  name: gpt2\r\ntraining:\r\n  learning_rate: 1.0e-4\r\n  batch_size: 8\r\n  warmup_steps: 0x10\r\nhardware: {gpu_count: 2}\r\n"
    - edit
    - training.batch_size
    - "16"

expression:
  - ["4x + 2y + 3x"]
  - ["2(x+1)**2 − [3x² - (x - .5)] ÷ 4"]
  - ["-(x - y)^3 * -2^2 + xy^2·½ - 2^3^2 + 0x^0"]
  - ["x/2 + 3 = 2(x - 1)/5"]
  - ["4x + (2y + 7) + 3x + y", grouping]
  - ["4x + 2y + z + 3x", commute]
  - ["4x + 2y + z + 3x", haystack]

script:
  - ["import pyautogui as p, time\np.click(x=412, y=233, clicks=2, button='left')\ntime.sleep(0.5)"]
  - ["for i in range(3):\n    pyautogui.press(['tab', 'a'], presses=2)\n    pyautogui.moveRel(i * 5, -i // 2)"]
  - ["from pyautogui import hotkey\ntext = 'a' + \"b\\n\"  # typed\npyautogui.write(text, interval=0.1)\nhotkey('ctrl', 'v')"]
  - ["```python\nx, y = 5, 6\npyperclip.copy('''é''')\npyautogui.dragTo((x, y), duration=1)\npyautogui.scroll(-3)\n```"]
  - ['{"action_type": "CLICK", "parameters": {"x": 1, "y": 2.5, "button": "right", "num_clicks": 2}}']
  - ['{"command": {"action_type": "HOTKEY", "keys": ["ctrl", "a"]}}']
  - ['{"action_type": "SCROLL", "dx": 1, "dy": -2}']

template:
  - ["df[df['{column}'] > {limit}].agg({{'a': '{{kept}}', 'b': {{{limit}}}}})", '{"column": "price", "limit": [1, 2.5]}']
  - ["f'{x:>4} {é} {0}' {", "text"]

assertions:
  - - |
      extern crate shapes;
      use shapes::*;
      #[cfg(test)]
      mod tests {
          use super::*;
          fn check(x: u8) { assert!(area(x) >= 1.5e3f32, "small {}", x); }
          #[test]
          fn areas() {
              let expected = vec![Some((1, 'a', "b\n\u{e9}")), None];
              assert_eq!(list::<u8, i8>(&[0x1f; 2]), expected);
              assert_ne!(-3_i64, half(r#"x"#, b'\x41').len());
              assert!(!is_round(Point { x: 1 }));
              assert_eq!(name(), String::from("a").to_string());
              assert_eq!(set(), HashSet::from([1, 2]));
          }
          #[test] #[should_panic(expected = "zero")]
          fn zero() { /* nested /* comment */ */ area(0); }
      }
    - "use std::collections::HashSet;\npub struct Point { x: u8 }\npub fn area<'a>(x: u8) -> f32 { todo!() }"
    - "Here:\n```rust\nimpl Point { fn new() -> Self { Point { x: 0 } } }\nfn area(x: u8) -> f32 { 0. }\n```"
  - ["fn main() { assert_eq!(f(1), [[0u8; 2]; 3]); }", "fn f(x: u8) -> u8;", 'Ok({"a": [1.0, -inf, Point { x: 2 }]})']

reply:
  - ["<think>maybe {\"rule\": 1}</think>I pick\n```json\n{\"rule\": \"fold\", \"node\": 3}\n```"]
  - ["So:\n~~~python\npyautogui.click(1, 2)\n~~~\nDONE"]
  - ["pub fn f() -> u8 { 1 }"]
  - ['{"action_type": "use_skill", "content": "top", "params": {"n": [3]}}']
  - ['<tool_call>{"name": "edit", "arguments": {"operation": "edit", "path": "a.b", "value": 1e3}}</tool_call>']
  - ["", '{"function": {"name": "submit", "arguments": "{\"code\": \"fn f() {}\"}"}}']

snapshot:
  - ['{"format_version":1,"env":"algebra","env_version":"1","arguments":{"task_id":"algebra/train/easy/3","rubric":"classic","max_steps":9},"actions":[{"rule":"commute","node":1},null]}']
  - ['{"format_version":1,"env":"algebra","env_version":"1","arguments":{},"packed_task":"eJyrViooyk/KSc1VslJQMqpQ0FYwrlCqBQBRuAaM","actions":[{"rule":"factor","node":1,"metadata":{}}]}']
  - ['{"format_version":1,"env":"algebra","env_version":"1","arguments":{"seed":4,"split":"test","family":"equation","difficulty":"easy"},"actions":[]}']
  - ['{"format_version":1,"env":"config","env_version":"1","arguments":{"task_id":"easy_docker"},"actions":[{"operation":"edit","path":"services.web.image","value":{"a":[1.5]}}]}']

task_file:
  - [config.yaml, *compose]
  - [config.yaml, *kubernetes]
  - [config.yaml, *workflow]
  - [config.yaml, *training]
  - [config.json, '{"format_version": 1, "config": "services:\n  web:\n    image: nginx\n    ports: [\"80:80\"]\n", "kind": "compose", "faults": 1}']
  - [algebra.txt, "\uFEFF# sums\r\n4x + 3x  # easy\r\n\r\n\"2x = 4\",,\r\n"]
  - [algebra.json, '[{"problem": "x + y + x", "family": "commute"}] {"problem": "2 * 3"}']
  - [rust.json, '{"description": "Add", "edition": 2021, "tests": [{"test_assertion": "assert!(f());"}]}']
  - [rust.json, '{"task_id": "Rust/0", "prompt": "/* Add */", "declaration": "use rand::Rng;\nfn f() {", "canonical_solution": "}", "test": "#[test] fn t() {}"}']
  - [gui.json, '{"instruction": "Save", "config": [{"type": "open", "parameters": {"path": "a.html"}}], "evaluator": {"func": "infeasible"}}']
  - [library.json, '{"format_version": 1, "skills": {"top": {"template": "df.{c}.max()", "description": "", "used_count": 2}}}']
  - [table.csv, "Sales\n\nday;price;share;name;ok\n31/01/2024;\"1.234,50 €\";5%;a;true\n01/02/2024;(3,10);n/a;\"b\"\"\";FALSE\n"]
  - [table.csv, "when,count\n2024-01-31T10:00:00+02:00,1e3\n3 March 2024,\"1,000\"\n"]
