# k-means as an indexed Job. Make an image with a JDK 25 and UCC's unpacked tarball in /opt/ucc, and then:
#   kubectl create secret generic kmeans --from-literal=secret="$(openssl rand -hex 32)"
#   kubectl apply -f examples/cluster/kmeans-job.yaml
apiVersion: v1
kind: Service
metadata:
  name: kmeans
spec:
  clusterIP: None # Gives each pod a name: kmeans-0.kmeans and so on.
  publishNotReadyAddresses: true
  selector:
    job-name: kmeans
---
apiVersion: batch/v1
kind: Job
metadata:
  name: kmeans
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4 # All ranks must run at once.
  backoffLimit: 0 # One rank cannot rejoin a job that has started.
  template:
    spec:
      subdomain: kmeans
      restartPolicy: Never
      containers:
        - name: rank
          image: registry.example.com/ucc:latest
          workingDir: /opt/ucc
          command:
            - sh
            - -c
            - exec java `bin/ucc jvm-flags` -cp "`bin/ucc classpath`" examples/KMeans.java
          env:
            - name: UCC_WORLD_SIZE # The same as completions.
              value: "4"
            - name: UCC_RENDEZVOUS
              value: "kmeans-0.kmeans:29400"
            - name: UCC_SECRET_FILE
              value: "/run/ucc/secret"
          volumeMounts:
            - name: secret
              mountPath: /run/ucc
              readOnly: true
      volumes:
        - name: secret
          secret:
            secretName: kmeans
