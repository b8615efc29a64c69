package main

import (
	"testing"

	"widgets/harness"
)

func TestTheExampleSendsAWidgetAndAGadget(t *testing.T) {
	engine := harness.Run(program)
	harness.Equal("the widget", harness.JSON(engine.Sent["storefront"].Inputs.Mappable()["spec"]),
		`{"caches":{"/static":{"maxAge":3600}},"image":"nginx:1.27","ports":[{"name":"http","targetPort":8080}],"size":"medium"}`)
	harness.Equal("the gadget", harness.JSON(engine.Sent["backup"].Inputs.Mappable()["spec"]),
		`{"driver":{"batchSize":500,"compression":"zstd"},"from":{"url":"http://storefront/orders"},"on-error":"retry","to":{"url":"https://backup.example.com/orders"}}`)
}
