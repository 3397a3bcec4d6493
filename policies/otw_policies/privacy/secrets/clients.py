"""Where programs take a secret on their command line, other than in an option named for one.

Each row has the programs, each perhaps with its subcommand, and the places:

- `-p`: the option's value, attached or as the next word;
- `-p+`: only an attached value, since the option alone asks for the password;
- `-u:` and `-U%`: what follows that sign in the option's value;
- `2`: the second word that is no option, and `$`: the last of several such words.
"""

CLIENTS = (
    ("mysql, mysqldump, mysqladmin, mysqlimport, mysqlcheck, mysqlshow, mysqlpump", "-p+"),
    ("mysqlsh, mysqlbinlog, mariadb, mariadb-dump, mariadb-admin, 7z, 7za, 7zz", "-p+"),
    ("rar, unrar", "-p+ -hp+"),
    ("mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport, mongostat", "-p"),
    ("cqlsh, cypher-shell, mycli, couchbase-cli, cbq, rabbitmqadmin, iredis, beeline", "-p"),
    ("docker login, podman login, buildah login, skopeo login, nerdctl login, oras login", "-p"),
    ("az login, oc login, cf login, registry login, acr login, fly login, crane auth", "-p"),
    ("twine upload, poetry publish, uv publish, jfrog, useradd, usermod, rdesktop", "-p"),
    ("sshpass, evil-winrm, nxc, netexec, crackmapexec, ncftp, ncftpput, ncftpget", "-p"),
    ("security unlock-keychain, security create-keychain, altool, esxcli", "-p"),
    ("redis-cli, valkey-cli, keydb-cli, redis-benchmark", "-a"),
    ("sqlcmd, bcp, osql, isql, tsql, mssql-cli, zip, unzip, zipcloak, ipmitool", "-P"),
    ("mosquitto_pub, mosquitto_sub, mqttx, security import, ssh-keygen", "-P"),
    ("ssh-keygen", "-N"),
    ("ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, ldapcompare, ldappasswd", "-w"),
    ("security add-generic-password, security add-internet-password, vsql, sqlline", "-w"),
    ("ldappasswd, slappasswd", "-s"),
    ("snmpwalk, snmpget, snmpset, snmpbulkwalk", "-c -A -X"),
    ("openssl enc, openssl aes-256-cbc, nuget push", "-k"),
    ("plink, pscp, psftp, putty", "-pw"),
    ("signtool, xfreerdp, wfreerdp", "/p /p:"),
    ("cmdkey, schtasks", "/pass: /rp"),
    ("curl", "-u: -U: --user: --proxy-user:"),
    ("http, https, xh, httpie", "-a: --auth:"),
    ("ab", "-A: -P:"),
    ("etcdctl, skopeo, podman, buildah, jenkins-cli", "--user: --creds: --src-creds: -auth:"),
    ("smbclient, rpcclient, smbget, net ads, net rpc, samba-tool", "-U% --user%"),
    ("lftp", "-u,"),
    ("cargo login, vault login, wandb login, operator unseal, snyk auth, ngrok authtoken", "1"),
    ("add-authtoken, mkpasswd, openssl passwd, redis-cli auth, nuget setApiKey", "1"),
    ("add_user, change_password, authenticate_user, wpa_passphrase, net user, cf auth", "2"),
    ("htpasswd, mosquitto_passwd, alias set, user add, net use", "$"),
)
