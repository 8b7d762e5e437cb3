# The public API
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: "3"
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
        - name: api
          image: example/api:2.4.1
          ports:
            - containerPort: 8080
          resources:
            requests:
              cpu: 0.25
              memory: 256mb
            limits:
              cpu: 500 millicores
              memory: 1GB
