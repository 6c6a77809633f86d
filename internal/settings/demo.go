package settings

// DemoPassword is the password of a demo's sample logins.
const DemoPassword = "storyhall-demo"
