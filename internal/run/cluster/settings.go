package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"

	"github.com/flipstack/flipstack/internal/base/setting"
	"github.com/flipstack/flipstack/internal/base/text"
	"github.com/flipstack/flipstack/internal/cli"
)

const (
	defaultQueue  = "flipstack"
	maxConfigSize = 1 << 20
)

// settings say which server to use, and how.
type settings struct {
	envconfig.ClientConfigProfile
	queue string
}

// The flags of a connection are named like the temporal command's flags.
var (
	namespaceFlag = setting.String("namespace", "NAME",
		"the Temporal namespace (or TEMPORAL_NAMESPACE; default: default)")
	queueFlag = setting.String("task-queue", "NAME",
		"the queue of the workers (or TEMPORAL_TASK_QUEUE; default: "+defaultQueue+")")
	apiKeyFlag = setting.String("api-key", "KEY",
		"the API key; TEMPORAL_API_KEY keeps it out of the list of processes")
	tlsFlag = setting.Bool("tls",
		"use TLS, which an API key or a --tls-... flag implies unless --tls=false is given")
	caFlag         = setting.File("tls-ca-path", "the certificate of the server's authority")
	certFlag       = setting.File("tls-cert-path", "this client's certificate")
	keyFlag        = setting.File("tls-key-path", "this client's private key")
	serverNameFlag = setting.String("tls-server-name", "NAME", "the name to expect in the server's certificate")
	anyHostFlag    = setting.Bool("tls-disable-host-verification", "accept any server's certificate")
	profileFlag    = setting.String("profile", "NAME", "the profile in Temporal's config file (or TEMPORAL_PROFILE)")
	configFlag     = setting.File("config-file", "Temporal's config file (or TEMPORAL_CONFIG_FILE)")

	tlsFlags        = []setting.Setting{tlsFlag, caFlag, certFlag, keyFlag, serverNameFlag, anyHostFlag}
	connectionFlags = slices.Concat([]setting.Setting{namespaceFlag, queueFlag, apiKeyFlag}, tlsFlags,
		[]setting.Setting{profileFlag, configFlag})
)

// readSettings takes each setting from its flag, else its variable, else the profile.
func readSettings(c *cli.Call) (settings, error) {
	profile, err := readProfile(cmp.Or(configFlag.Get(c), os.Getenv("TEMPORAL_CONFIG_FILE")), profileFlag.Get(c))
	if err != nil {
		return settings{}, err
	}
	s := settings{profile, cmp.Or(queueFlag.Get(c), os.Getenv("TEMPORAL_TASK_QUEUE"), defaultQueue)}
	s.Namespace = cmp.Or(namespaceFlag.Get(c), s.Namespace, client.DefaultNamespace)
	s.APIKey = strings.TrimSpace(cmp.Or(apiKeyFlag.Get(c), s.APIKey))
	if c.Has(temporalFlag) {
		s.Address = temporalFlag.Get(c)
	} else if s.Address == "" {
		return s, setting.Usagef("no server was named: give --temporal HOST:PORT, or set TEMPORAL_ADDRESS")
	}
	host, port, _ := net.SplitHostPort(s.Address)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || host == "" || strings.ContainsAny(host, "/@ ") {
		return s, setting.Usagef("%s is not the address of a Temporal server; write HOST:PORT, like 127.0.0.1:7233",
			text.Quote(s.Address))
	}
	return s, s.applyTLSFlags(c)
}

func (s *settings) applyTLSFlags(c *cli.Call) error {
	if !tlsFlag.Or(c, true) {
		s.TLS = &envconfig.ClientConfigTLS{Disabled: true}
		return c.Refuse("--tls=false turns TLS off", tlsFlags...)
	}
	if !c.Has(tlsFlags...) {
		return nil
	}
	s.TLS = cmp.Or(s.TLS, &envconfig.ClientConfigTLS{})
	tls := s.TLS
	tls.Disabled = false
	tls.ServerName = cmp.Or(serverNameFlag.Get(c), tls.ServerName)
	tls.DisableHostVerification = tls.DisableHostVerification || anyHostFlag.Get(c)
	override := func(flag setting.Of[string], path *string, data *[]byte) {
		if c.Has(flag) {
			*path, *data = flag.Get(c), nil
		}
	}
	override(caFlag, &tls.ServerCACertPath, &tls.ServerCACertData)
	override(certFlag, &tls.ClientCertPath, &tls.ClientCertData)
	override(keyFlag, &tls.ClientKeyPath, &tls.ClientKeyData)
	return nil
}

// readProfile returns a profile with the variables applied. Only the usual
// config file, which an empty path stands for, may be missing.
func readProfile(path, name string) (profile envconfig.ClientConfigProfile, err error) {
	optional := path == ""
	path = cmp.Or(path, envconfig.DefaultConfigFilePath())
	source, err := readText(path)
	if err != nil && !(optional && errors.Is(err, fs.ErrNotExist)) {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return profile, text.InFile(path, err)
	}
	// Given no data at all, envconfig would look for a file itself.
	profile, err = envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{
		ConfigFileData: []byte(source + "\n"), ConfigFileProfile: name,
	})
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser's own message quotes the file, which may hold a key.
		err = text.Errorf(syntax.Position.Line, syntax.Position.Col,
			"this is not valid TOML; text needs quotes around it")
	}
	if err != nil {
		return profile, text.InFile(path, err)
	}
	return profile, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return text.ReadAll(file, maxConfigSize)
}

// workerCommandLine is how to start a worker for these settings, secrets aside.
func (s settings) workerCommandLine() string {
	line := fmt.Sprintf("%s worker --temporal %s", program, text.ShellWord(s.Address))
	if s.Namespace != client.DefaultNamespace {
		line += " --namespace " + text.ShellWord(s.Namespace)
	}
	if s.queue != defaultQueue {
		line += " --task-queue " + text.ShellWord(s.queue)
	}
	return line
}
