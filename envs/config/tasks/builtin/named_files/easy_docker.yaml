# A web application and its database
services:
  web:
    image: nginx:1.27
    ports: "8080:80"
    environment: APP_ENV=production
    depends_on:
      - db
  db:
    image: postgres:16
    ports:
      - "5432-5432"
    environment:
      - POSTGRES_DB=app
      - POSTGRES_USER=app
