const domNode = document.getElementById("api");

// Without `validatorUrl: null`, Swagger UI may send the spec's address to its maker's validator.
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.spec,
  validatorUrl: null,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
});
